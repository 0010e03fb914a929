import { Attempt, type AttemptListener } from "./attempt.ts";
import type { Failure } from "./failure.ts";
import { trySpendRace, usualOf } from "./habits.ts";
import { backoffMs } from "./next-step.ts";
import { FREE_RACE_MS, type SilenceLimits, silenceLimits } from "./silence.ts";
import type { Turn } from "./turn.ts";

export interface Outcome {
  attempt: Attempt;
  failure: Failure | undefined;
}

const TICK_MS = 200;
/** A connection that takes longer is tried again beside itself. That is free: nothing has been sent. */
const SLOW_CONNECT_MS = 3000;
/** How long to wait for the response to close after its closing marker, and for the body of an error. */
const AFTER_END_MS = 200;
const AFTER_FINISH_MS = 3000;
/** A probe that has gone this long without being refused shows that an outage is over. */
const ACCEPTED_MS = 1000;

/** Runs one attempt to its end, watching for silence. Resolves to nothing if the client hangs up. */
export function runRound(turn: Turn): Promise<Outcome | undefined> {
  return new Promise((resolve) => new Round(turn, resolve));
}

/**
 * A suspiciously silent lead gets a rival. If neither has begun, the first to make progress wins. A lead that
 * has begun may only be pausing, so its rival wins by finishing.
 */
class Round implements AttemptListener {
  readonly #turn: Turn;
  readonly #resolve: (outcome: Outcome | undefined) => void;
  readonly #ticker: NodeJS.Timeout;
  readonly #tickMs: number;
  #lead: Attempt;
  #rival: Attempt | undefined;
  #races = 0;
  #refusedRivals = 0;
  #nextRaceAt = 0;

  constructor(turn: Turn, resolve: (outcome: Outcome | undefined) => void) {
    this.#turn = turn;
    this.#resolve = resolve;
    this.#lead = new Attempt(turn, this);
    const { timeout = Infinity, race_after = Infinity } = turn.config.stall;
    this.#tickMs = Math.min(TICK_MS, timeout / 10, race_after / 10);
    this.#ticker = setInterval(() => this.#tick(), this.#tickMs);
    turn.client.onHangUp = () => this.#end(undefined);
  }

  onSent(attempt: Attempt): void {
    if (!this.#lead.sent) this.#promote(attempt);
    else if (attempt === this.#lead) this.#dropRival();
  }

  onData(attempt: Attempt, progressed: boolean): void {
    const turn = this.#turn;
    if (progressed) {
      turn.providerTook(attempt);
      if (attempt === this.#lead) this.#dropRival();
      else if (this.#lead.check.progress === 0) this.#promote(attempt);
    }
    if (attempt === this.#lead && attempt.check.releasable && turn.deliversLive) turn.client.release(attempt);
  }

  onOver(attempt: Attempt, failure: Failure | undefined): void {
    if (attempt === this.#lead) this.#leadIsOver(failure);
    else if (failure && failure.class !== "no_finish_reason") this.#rivalFailed(attempt, failure);
    else if (this.#turn.client.source === this.#lead) this.#lead.cut();
    else {
      this.#promote(attempt);
      this.#end({ attempt, failure });
    }
  }

  #leadIsOver(failure: Failure | undefined): void {
    const rival = this.#rival;
    const attempt = this.#lead;
    const rivalGoesOn = failure?.class === "stall" ? rival?.check.progress : rival?.sent;
    if (rival && rivalGoesOn && failure?.verdict === "retry" && this.#turn.client.source !== attempt) {
      this.#promote(rival, failure);
    } else {
      this.#dropRival();
      this.#end({ attempt, failure });
    }
  }

  /** The lead may be thinking, and a limit on concurrent requests may be all that refused its rival. */
  #rivalFailed(rival: Attempt, failure: Failure): void {
    this.#rival = undefined;
    this.#turn.record("drop", rival.number, failure);
    const wasFree = failure.verdict === "retry" && !failure.billed && failure.class !== "empty_reply";
    const longestMs = failure.class === "rate_limit" ? FREE_RACE_MS : undefined;
    const delayMs = Math.max(failure.waitMs ?? 0, backoffMs(++this.#refusedRivals, Math.random(), longestMs));
    this.#nextRaceAt = wasFree ? performance.now() + delayMs : Infinity;
  }

  #tick(): void {
    const lead = this.#lead;
    const turn = this.#turn;
    if (turn.client.congested) return;
    const now = performance.now();
    const silentMs = now - lead.progressAt;
    if (lead.sent && !lead.refused && silentMs > ACCEPTED_MS + turn.lastRefusalMs) turn.providerTook(lead);
    if (silentMs < this.#tickMs) return;

    const { raceAfterMs, cutAfterMs } = this.#limits(lead);
    if (silentMs >= Math.min(cutAfterMs, graceMs(lead))) lead.cut();
    else if (!lead.sent) this.#connectAgain(now);
    else if (silentMs >= raceAfterMs && now >= this.#nextRaceAt) this.#race(now, silentMs, raceAfterMs);
  }

  #connectAgain(now: number): void {
    const newest = this.#rival ?? this.#lead;
    if (now - newest.startedAt < SLOW_CONNECT_MS || now < this.#nextRaceAt || !this.#turn.mayRace()) return;
    this.#dropRival();
    this.#rival = new Attempt(this.#turn, this);
    this.#turn.record("race", this.#rival.number, { class: "unreachable" });
  }

  #race(now: number, silentMs: number, raceAfterMs: number): void {
    const turn = this.#turn;
    const rival = this.#rival;
    if (graceMs(this.#lead) < Infinity || turn.request.writesRemotely || !turn.mayRace()) return;
    // A rival that is silent too is replaced, ever less often.
    const patienceMs = Math.min(raceAfterMs * 2 ** (this.#races - 1), Math.max(FREE_RACE_MS, 2 * raceAfterMs));
    if (rival && now - rival.progressAt < patienceMs) return;
    const paidFor = !rival && this.#refusedRivals > 0;
    const quietMs = rival ? now - rival.progressAt : silentMs;
    if (!paidFor && quietMs < FREE_RACE_MS && !trySpendRace(turn.habits)) return;
    this.#dropRival();
    if (!paidFor) this.#races++;
    this.#rival = new Attempt(turn, this);
    const estimatedTokens = Math.round((turn.outgoing.body?.length ?? 0) / 4);
    turn.record("race", this.#rival.number, { class: "stall" }, { delayMs: silentMs, estimatedTokens });
  }

  #limits(attempt: Attempt): SilenceLimits {
    const { habits, request, local, client, failures, target, config } = this.#turn;
    const samples = attempt.check.progress === 0 ? habits.startsMs : habits.pausesMs;
    const silence = {
      usualMs: usualOf(samples),
      longestMs: Math.max(0, ...samples),
      reasoning: request.reasoning !== undefined || attempt.check.reasons,
      streamed: request.streamed,
      local,
      hasHeaders: attempt.status !== 0,
      released: client.source === attempt,
      earlierStalls: failures.filter((failure) => failure.class === "stall").length,
      patienceMs: target.route?.patienceMs ?? 0,
    };
    return silenceLimits(silence, config.stall);
  }

  #promote(
    attempt: Attempt,
    cause: Pick<Failure, "class"> = { class: this.#lead.sent ? "stall" : "unreachable" },
  ): void {
    this.#lead.cancel();
    this.#turn.record("drop", this.#lead.number, cause);
    this.#lead = attempt;
    this.#rival = undefined;
    this.#nextRaceAt = 0;
  }

  #dropRival(): void {
    if (!this.#rival) return;
    this.#rival.cancel();
    this.#turn.record("drop", this.#rival.number);
    this.#rival = undefined;
  }

  #end(outcome: Outcome | undefined): void {
    clearInterval(this.#ticker);
    this.#lead.cancel();
    this.#rival?.cancel();
    this.#turn.client.onHangUp = undefined;
    this.#resolve(outcome);
  }
}

/** How long to wait for the rest, once a response has said all that matters. */
function graceMs({ check, refused }: Attempt): number {
  if (check.ended) return AFTER_END_MS;
  return refused || check.complete ? AFTER_FINISH_MS : Infinity;
}
