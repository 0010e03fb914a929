import type { Failure } from "./failure.ts";
import { type Habits, trySpendRace } from "./habits.ts";
import { backoffMs } from "./next-step.ts";
import { STOCK_RETRY_MS, UNKNOWN_PACE_RACE_MS } from "./silence.ts";

/** Decides whether one silent request may have another rival, since each is paid for. */
export class RacePacer {
  readonly #habits: Habits;
  #races = 0;
  #refusals = 0;
  #notBefore = 0;

  constructor(habits: Habits) {
    this.#habits = habits;
  }

  get resting(): boolean {
    return performance.now() < this.#notBefore;
  }

  /** A rival for a lead that has none. Past the budget, it waits as if the model's pace were unknown. */
  tryRace(silentMs: number): boolean {
    // The last rival was refused before it cost anything.
    if (this.#refusals > 0) return true;
    return this.#count(silentMs >= UNKNOWN_PACE_RACE_MS);
  }

  /** A rival that is silent too is replaced, ever less often. */
  tryReplace(rivalSilentMs: number, raceAfterMs: number): boolean {
    const longestMs = Math.max(STOCK_RETRY_MS, 2 * raceAfterMs);
    if (rivalSilentMs < Math.min(raceAfterMs * 2 ** (this.#races - 1), longestMs)) return false;
    return this.#count(rivalSilentMs >= STOCK_RETRY_MS);
  }

  /** The lead may be thinking, and a limit on concurrent requests may be all that refused its rival. */
  rivalFailed(failure: Failure): void {
    const wasFree = failure.verdict === "retry" && !failure.billed && failure.class !== "empty_reply";
    const longestMs = failure.class === "rate_limit" ? STOCK_RETRY_MS : undefined;
    const delayMs = Math.max(failure.waitMs ?? 0, backoffMs(++this.#refusals, Math.random(), longestMs));
    this.#notBefore = wasFree ? performance.now() + delayMs : Infinity;
  }

  #count(overdue: boolean): boolean {
    const allowed = trySpendRace(this.#habits) || overdue;
    if (allowed) this.#races++;
    return allowed;
  }
}
