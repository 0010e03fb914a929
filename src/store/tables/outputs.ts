export interface OutputTables {
  /** `candidates` is JSON, whole and unredacted. `picked` counts from 1. A row is deleted with its review item. */
  held_outputs: {
    item: number;
    run: string;
    contract: string;
    picked: number | null;
    candidates: string;
    /** JSON strings, so that any character is kept. `source` is redacted, and goes with the decision. */
    edited: string | null;
    source: string | null;
    /** JSON, as is `failure`. */
    way_back: string | null;
    /** Names the one request that is to be answered with the accepted output. */
    awaits: string | null;
    progress: string | null;
    progress_at: number | null;
    failure: string | null;
  };
  /** The owner's verdicts on held outputs. They outlast the items. */
  track_records: { contract: string; model: string; times_right: number; times_wrong: number };
}
