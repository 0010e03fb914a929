import type { JournalEvent } from "../journal/event.ts";

export interface DrillResult {
  name: string;
  passed: boolean;
  /** What the relay did, from its journal, as `class → action`. */
  fired: string[];
  /** From the request to its answer; for an outage, from the provider's return. The slowest, of several. */
  recoveryMs?: number;
  /** What went wrong. */
  problem?: string;
}

export function firedIn(events: readonly JournalEvent[]): string[] {
  const decisions = events.filter(({ action, attempt }) => action !== "drop" && (action !== "answer" || attempt > 1));
  return [...new Set(decisions.map((event) => (event.class ? `${event.class} → ${event.action}` : event.action)))];
}

export function demand(holds: unknown, problem: string): asserts holds {
  if (!holds) throw new Error(problem);
}
