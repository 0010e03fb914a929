import type { Generated } from "kysely";

export interface Counts {
  answered: number;
  saved: number;
  given_up: number;
  faults: number;
  duplicates_prevented: number;
  repairs: number;
  corrections: number;
  held_outputs: number;
  guarded_deletes: number;
  retry_tokens: number;
}

export interface JournalTables {
  /** Every row is written under the write lock, so ids count up in the order of their commits. */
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
  /**
   * The journal added up, which outlasts it. `hour` counts from the epoch, and 0 holds all that is too old to chart.
   * `host`, `model` and `class` are empty where the events have none.
   */
  journal_totals: { hour: number; host: string; model: string; class: string } & Counts;
  /** One row: the last event that the totals include. */
  journal_mark: { counted_to: number };
  /** Which of the journal's runs belong to one piece of work. A `whole` is the start of its operations' ids. */
  run_parts: { part: string; whole: string; at: number; task: string | null };
}
