import type { RelayConfig } from "../config/schema.ts";

/** What is known about a silent attempt. */
export interface Silence {
  /** How long this model usually takes to start, or to resume, with this setting; absent until it is learned. */
  usualMs: number | undefined;
  /** The longest such wait that still ended in a sound reply. */
  longestMs: number;
  reasoning: boolean;
  streamed: boolean;
  local: boolean;
  hasHeaders: boolean;
  /** Part of the reply has reached the client. */
  released: boolean;
  /** It has begun, and has stopped where a server may be gathering a whole tool call before it sends any. */
  mayBeWritingCall: boolean;
  /** How often this request has been cut off already. */
  earlierStalls: number;
  /** The user's own timeout for the provider. */
  patienceMs: number;
}

export interface SilenceLimits {
  /** When to start a second attempt beside this one. */
  raceAfterMs: number;
  /** When to give this attempt up. */
  cutAfterMs: number;
}

/** OpenClaw alone asks again after this long, so a race that starts then costs nothing extra. */
export const STOCK_RETRY_MS = 120_000;
const EARLIEST_RACE_MS = 6000;
/** A shown reply that loses its race is broken, so one that may be writing a long call is left alone for longer. */
const HELD_CALL_RACE_MS = 90_000;
export const UNKNOWN_PACE_RACE_MS = 40_000;
/** Above the three minutes for which a healthy model may think in silence. */
const CUT_MS = 200_000;
const PATIENT_CUT_MS = 600_000;
/** What OpenClaw allows a local server before it sends headers. */
const LOCAL_HEADERS_CUT_MS = 300_000;

export function silenceLimits(silence: Silence, config: RelayConfig["stall"]): SilenceLimits {
  if (config.timeout !== undefined) return { raceAfterMs: Infinity, cutAfterMs: config.timeout };
  return { raceAfterMs: raceAfterMs(silence, config.race_after), cutAfterMs: cutAfterMs(silence) };
}

function raceAfterMs(silence: Silence, fixedMs: number | undefined): number {
  const { usualMs, reasoning, local, released, mayBeWritingCall } = silence;
  // A local server would only split its compute. A shown reply that loses is cut off, so a thinker is not raced.
  if (local || (reasoning && released)) return Infinity;
  if (fixedMs !== undefined) return fixedMs;
  const earliestMs = released && mayBeWritingCall ? HELD_CALL_RACE_MS : EARLIEST_RACE_MS;
  if (usualMs !== undefined) return Math.max(earliestMs, 1.5 * usualMs + 2000);
  return Math.max(earliestMs, reasoning ? STOCK_RETRY_MS : UNKNOWN_PACE_RACE_MS);
}

function cutAfterMs(silence: Silence): number {
  const { local, hasHeaders, reasoning, streamed, released } = silence;
  const slow = local ? hasHeaders || !streamed : (reasoning || !streamed) && !released;
  const baseMs = slow ? PATIENT_CUT_MS : local ? LOCAL_HEADERS_CUT_MS : CUT_MS;
  return Math.max(baseMs * 2 ** silence.earlierStalls, 2 * silence.longestMs, silence.patienceMs);
}
