import type { Generated } from "kysely";

/** Times are milliseconds since the epoch. */
export interface Tables {
  schema_version: { version: number };
  journal: {
    id: Generated<number>;
    at: number;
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
  /** What the plugin knows about runs and jobs, as JSON, under keys of the form `kind:id`. */
  run_notes: { key: string; updated_at: number; note: string };
  /** `habits` is JSON: what the relay has learned about one model. */
  model_habits: { key: string; updated_at: number; habits: string };
}
