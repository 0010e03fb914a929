import type { FailureClass } from "../event.ts";

export const RANGES = ["24h", "7d", "30d"] as const;
export type Range = (typeof RANGES)[number];

/** Drills are left out. */
export interface Figures {
  answered: number;
  /** Answered after a failed attempt. */
  saved: number;
  /** Ended by the relay with no answer. */
  givenUp: number;
  /** Repeats of a write that were answered from the ledger, or blocked. */
  duplicatesPrevented: number;
  /** Of the install, and kept. */
  repairs: number;
  /** Replies that were repaired in place, and outputs that the model was asked to correct. */
  corrections: number;
  heldOutputs: number;
  /** Deletes and overwrites that were copied to the trash or held. */
  guardedDeletes: number;
  /** What all attempts cost but those that were delivered. */
  retryTokens: number;
}

export interface ProviderHealth {
  /** `provider/model`. */
  model: string;
  answered: number;
  /** Failed attempts. */
  faults: number;
  /** The commonest first. */
  causes: { class: FailureClass; count: number }[];
  /** One for each of the statistics' buckets. */
  buckets: { answered: number; faults: number }[];
}

export interface Statistics {
  range: Range;
  bucketMs: number;
  /** False while the figures lag behind the journal, as they do for some seconds after an upgrade. */
  isCounted: boolean;
  totals: Figures;
  /** Oldest first, with none left out. `at` is its start. */
  buckets: (Figures & { at: number })[];
  /** The busiest first. */
  providers: ProviderHealth[];
}
