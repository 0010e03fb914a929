import type { Counts } from "../../store/tables/journal.ts";
import { type AnyEvent, type JournalEvent, tokensOf } from "../event.ts";

export const DELIVERED = ["answer", "pass"];
/** These repeat a class that another event has named, or name one that is not the provider's. */
const NOT_FAULTS = ["race", "reject", "review", "stop"];

/** What each count counts. */
const RULES: Record<keyof Counts, (event: AnyEvent) => number | boolean> = {
  // An output that the owner accepted is answered with no attempt.
  answered: (event) => event.part === "relay" && event.action === "answer" && event.attempt > 0,
  saved: (event) => event.part === "relay" && event.action === "answer" && event.attempt > 1,
  given_up: (event) => event.part === "relay" && event.action === "give_up",
  faults: (event) => event.part === "relay" && isFault(event),
  duplicates_prevented: ({ part, action }) => part === "effects" && /^(answer|block)_repeat$/.test(action),
  repairs: ({ part, action }) => part === "healer" && action === "kept",
  corrections: ({ part, action }) => part === "relay" && (action === "repair" || action === "correct"),
  held_outputs: ({ part, action }) => part === "relay" && action === "review",
  guarded_deletes: (event) => event.part === "guard" && event.class !== "send" && /^(keep|hold)$/.test(event.action),
  retry_tokens: (event) => event.part === "relay" && !DELIVERED.includes(event.action) && tokensOf(event.detail),
};

export const COUNTS = Object.keys(RULES) as (keyof Counts)[];

export function noCounts(): Counts {
  return Object.fromEntries(COUNTS.map((name) => [name, 0])) as unknown as Counts;
}

export function countEvent(counts: Counts, event: AnyEvent, times = 1): void {
  for (const name of COUNTS) counts[name] += times * Number(RULES[name](event));
}

export function addCounts(counts: Counts, more: Counts): void {
  for (const name of COUNTS) counts[name] += more[name];
}

export function isFault({ class: cause, action }: JournalEvent): boolean {
  return cause !== undefined && cause !== "invalid_output" && !NOT_FAULTS.includes(action);
}
