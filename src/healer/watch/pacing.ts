// When a running gateway's troubles are looked into. Times are on the policy's clock.

import { HOUR_MS, MINUTE_MS } from "../../system/time.ts";

/** An editor saves in several steps, and some save after every few keys. */
const QUIET_MS = 5000;
const OPEN_EDITOR_QUIET_MS = MINUTE_MS;
const FIRST_GAP_MS = 30_000;
const LONGEST_GAP_MS = HOUR_MS;

export interface Edit {
  at: number;
  isOpenInEditor: boolean;
}

/** Each repair of the past hour triples the wait, since someone who writes over our repairs is still at work. */
export function isSettled({ at, isOpenInEditor }: Edit, repairedAt: number[], now: number): boolean {
  const repairs = repairedAt.filter((time) => now - time < LONGEST_GAP_MS).length;
  return now - at >= Math.max(QUIET_MS * 3 ** repairs, isOpenInEditor ? OPEN_EDITOR_QUIET_MS : 0);
}

/** The latest look into one kind of complaint, and the least time until the next. */
export interface Pace {
  at: number;
  gapMs: number;
}

/** Nothing while it is too soon. The gap doubles for as long as complaints keep coming. */
export function nextPace(last: Pace | undefined, now: number): Pace | undefined {
  if (!last || now - last.at > 2 * last.gapMs + 10 * MINUTE_MS) return { at: now, gapMs: FIRST_GAP_MS };
  return now - last.at < last.gapMs ? undefined : { at: now, gapMs: Math.min(2 * last.gapMs, LONGEST_GAP_MS) };
}
