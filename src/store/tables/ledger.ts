import type { Generated } from "kysely";

export interface LedgerTables {
  /** The heartbeats of a shared store: a row for each boot of each host. */
  hosts: { id: string; boot: string; name: string; seen_at: number };
  /** What the plugin knows about runs and jobs, as JSON, under keys of the form `kind:id`. */
  run_notes: { key: string; updated_at: number; note: string; host: string | null; boot: string };
  /** `habits` is JSON: what the relay has learned about one model. */
  model_habits: { key: string; updated_at: number; habits: string; host: string | null };
  /** The effect ledger. `detail` and `result` are JSON. An operation's history is in the journal, under its id. */
  operations: {
    seq: Generated<number>;
    id: string;
    scope: string;
    task: string;
    intent: string;
    target: string;
    payload_hash: string;
    state: string;
    host: string;
    due_at: number | null;
    detail: string;
    result: string | null;
  };
  /** The cron occurrences that have operations. `job` is its definition, sealed; `wanted_for` a JSON list of ids. */
  occurrences: {
    id: string;
    job: string;
    run_wanted_at: number | null;
    wanted_for: string | null;
    host: string | null;
  };
  /** `evidence` is JSON. */
  review_items: {
    id: Generated<number>;
    question: string;
    subject: string;
    evidence: string;
    host: string | null;
    language: string;
    status: string;
    opened_at: number;
    tell_at: number | null;
    /** The host that has taken the telling over from the item's own. */
    teller: string | null;
    teller_since: number | null;
    closed_at: number | null;
    closed_by: string | null;
    acted_at: number | null;
  };
  /** Deletes and sends that wait or have been answered. `detail` is JSON. A row is deleted with its review item. */
  held_actions: { item: number; call: string; aim: string; occurrence: string | null; detail: string };
}
