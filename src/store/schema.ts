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
  /** `facts` is the JSON of `RunFacts`. */
  runs: { trace_id: string; updated_at: number; facts: string };
  /** `habits` is JSON: what the relay has learned about one model. */
  model_habits: { key: string; updated_at: number; habits: string };
}
