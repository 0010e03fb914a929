import type { Generated } from "kysely";

export interface JournalTables {
  journal: {
    id: Generated<number>;
    at: number;
    host: string | null;
    part: string;
    run: string | null;
    model: string | null;
    class: string | null;
    action: string;
    attempt: number | null;
    delay_ms: number | null;
    /** JSON. */
    detail: string | null;
  };
}
