import type { FailureClass } from "../journal/event.ts";
import type { Failure } from "./failure.ts";

export type Step =
  { action: "retry"; delayMs: number } | { action: "pass" | "switch" | "hand_over" | "break" | "give_up" | "stop" };

/**
 * A fallback of our own is `due` once its condition holds, and `awaited` while only more retries would make it hold.
 * One without a condition is `ready`: it is used when this model is spent.
 */
export type Readiness = "due" | "ready" | "awaited";

export interface Situation {
  /** This model's failed attempts in this run, the present one included. */
  failures: readonly Failure[];
  /** Part of the reply has reached the client. */
  released: boolean;
  /** Sending the request again cannot repeat a write. */
  repeatable: boolean;
  /** OpenClaw has another key or model that could work. */
  hasAlternative: boolean;
  fallback: Readiness | undefined;
  /** Until the hold ends or the run's deadline nears. */
  timeLeftMs: number;
  /** The user's fixed delays, which are then also the limit. */
  schedule: readonly number[] | undefined;
  /** From 0 to 1. */
  random: number;
}

const FIRST_DELAY_MS = 1000;
/** Keeps the answer within 5 s of a provider's return. */
const LONGEST_DELAY_MS = 3500;
/** Refused requests count against some limits per minute, so such a throttle is asked less often. */
const LONGEST_THROTTLE_DELAY_MS = 30_000;
const QUICK_TRIES = 3;
const LONGEST_QUICK_DELAY_MS = 10_000;
const MOST_BILLED_TRIES = 9;

/** Faults that waiting does not cure. Every other one is held for as long as the time lasts. */
const MOST_TRIES: Partial<Record<FailureClass, number>> = {
  tool_loop: 1,
  repeated_text: 2,
  certificate: 3,
  bad_generation: 5,
  bad_tool_arguments: 5,
  tool_call_as_text: 5,
  no_finish_reason: 5,
  empty_reply: 6,
};

/** The whole retry policy. */
export function nextStep(failure: Failure, situation: Situation): Step {
  const { failures, schedule } = situation;
  const alike = failures.filter((earlier) => earlier.class === failure.class).length;
  const hopeless = alike >= (MOST_TRIES[failure.class] ?? Infinity);
  const fallback = situation.released || !situation.repeatable ? undefined : situation.fallback;

  if (fallback === "due" || (fallback === "ready" && failure.verdict === "switch")) return { action: "switch" };
  // The client's own word on a call that does not fit costs less than a broken stream.
  const isLeftToClient = failure.mendable && (alike > 1 || (situation.released && failure.hint !== undefined));
  if (failure.verdict !== "retry" || isLeftToClient) return { action: "pass" };
  if (isRunaway(failure) && hopeless) return { action: "stop" };
  if (situation.released) return { action: "break" };
  // A refusal is the client's to act on, as it would be without the relay.
  if (!situation.repeatable) return { action: (failure.status ?? 0) >= 400 ? "pass" : "give_up" };

  const delayMs = Math.max(failure.waitMs ?? 0, ownDelayMs(failure, situation));
  const spent =
    hopeless ||
    delayMs > situation.timeLeftMs ||
    (schedule
      ? failures.length > schedule.length
      : failures.filter((earlier) => earlier.billed).length >= MOST_BILLED_TRIES);
  const noLongerQuick = failures.length >= QUICK_TRIES || failure.class === "stall" || delayMs > LONGEST_QUICK_DELAY_MS;
  const moveOn = spent || (noLongerQuick && !schedule);

  if (fallback === "ready" ? moveOn : fallback === "awaited" && spent) return { action: "switch" };
  if (situation.hasAlternative && moveOn && !fallback) return { action: "hand_over" };
  if (spent) return { action: isRunaway(failure) ? "stop" : "give_up" };
  return { action: "retry", delayMs };
}

function isRunaway(failure: Failure): boolean {
  return failure.class === "repeated_text" || failure.class === "tool_loop";
}

function ownDelayMs(failure: Failure, { failures, schedule, random }: Situation): number {
  if (schedule) return schedule[failures.length - 1] ?? 0;
  // The provider is well, so waiting cannot help.
  if (failure.hint) return 0;
  if (failure.countsRefusals) return backoffMs(failures.length, random, LONGEST_THROTTLE_DELAY_MS);
  // A provider that never answered has had its rest already.
  const restedMs = failure.class === "stall" || failure.class === "unreachable" ? (failure.silentMs ?? 0) : 0;
  return Math.max(0, backoffMs(failures.length, random) - restedMs);
}

/** 1 s, 2 s, 4 s and so on, each within 20%, and never above `longestMs`. */
export function backoffMs(failures: number, random: number, longestMs = LONGEST_DELAY_MS): number {
  return Math.min(FIRST_DELAY_MS * 2 ** (failures - 1), longestMs / 1.2) * (0.8 + 0.4 * random);
}
