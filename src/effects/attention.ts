import type { Question } from "../review/item.ts";
import { HOUR_MS, MINUTE_MS } from "../system/time.ts";
import type { Operation } from "./operation.ts";

// What an operation needs next, from people and from upkeep. Both follow from the operation alone.

const LOOK_AFTER_MS = [0, 5000, 15_000, 45_000, 2 * MINUTE_MS, 5 * MINUTE_MS, 15 * MINUTE_MS, 30 * MINUTE_MS];
export const LOOK_EVERY_MS = HOUR_MS;
/** About a day. The item stays in review, and `effects check` still looks. */
const MOST_LOOKS = 32;
/** A late result, or the job's own retry, often settles it first. */
const TELL_AFTER_MS = 10_000;
const TELL_AFTER_REPLAYABLE_MS = 120_000;

export function questionOf(operation: Operation): Question | undefined {
  const { state, lookup, lookedInVain, onlyPossible, repeatBlocked, wantsRun, callerKey, occurrence } = operation;
  switch (state) {
    case "prepared":
      return "effect_reworded";
    case "unknown":
      // Most scripts write nothing, so one that failed matters only once a retry has asked for it.
      return (onlyPossible && !repeatBlocked) || (lookup && !lookedInVain) ? undefined : "effect_unknown";
    case "reconciling":
      return operation.review?.question;
    case "confirmed_absent":
      // Its repeat was turned away, and nothing is going to make another.
      return repeatBlocked && !wantsRun && (occurrence || !callerKey) ? "effect_absent" : undefined;
    default:
      return undefined;
  }
}

export function tellAt({ lookup, endedAt, settleMs, replayUntil = 0 }: Operation, now: number): number {
  const settledAt = lookup ? (endedAt ?? now) + settleMs : now;
  return Math.max(settledAt, now + (replayUntil > now ? TELL_AFTER_REPLAYABLE_MS : TELL_AFTER_MS));
}

export function dueAt(operation: Operation, now: number): number | undefined {
  switch (operation.state) {
    case "prepared":
      return undefined;
    case "unknown":
      // With no look-up to wake it, its senders are still watched.
      return nextLookAt(operation, now) ?? (operation.endedAt === undefined ? now : undefined);
    default:
      return now;
  }
}

function nextLookAt({ lookup, looks, endedAt, settleMs }: Operation, now: number): number | undefined {
  if (!lookup || looks >= MOST_LOOKS) return undefined;
  const backedOff = now + (LOOK_AFTER_MS[looks] ?? LOOK_EVERY_MS);
  const settledAt = (endedAt ?? now) + settleMs;
  return settledAt > now ? Math.min(backedOff, settledAt) : backedOff;
}
