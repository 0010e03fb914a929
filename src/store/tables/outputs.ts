export interface OutputTables {
  /** `candidates` is JSON, whole and unredacted. `picked` counts from 1. A row is deleted with its review item. */
  held_outputs: {
    item: number;
    run: string;
    contract: string;
    picked: number | null;
    candidates: string;
    edited: string | null;
  };
  /** The owner's verdicts on held outputs. They outlast the items. */
  track_records: { contract: string; model: string; times_right: number; times_wrong: number };
}
