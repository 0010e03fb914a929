import { Attempt, type AttemptListener } from "./attempt.ts";
import { estimateTokens } from "./cost.ts";
import type { Failure } from "./failure.ts";
import { usualOf } from "./habits.ts";
import { RacePacer } from "./race-pacer.ts";
import { type SilenceLimits, silenceLimits } from "./silence.ts";
import type { Turn } from "./turn.ts";

export interface Outcome {
  attempt: Attempt;
  failure: Failure | undefined;
}

const TICK_MS = 200;
/** A connection that takes longer is tried again beside itself. That is free: nothing has been sent. */
const SLOW_CONNECT_MS = 3000;
/** How long to wait for the close after an end marker, for the usage after a finish reason, and for an error's body. */
const AFTER_END_MS = 200;
const AFTER_FINISH_MS = 10_000;
const AFTER_REFUSAL_MS = 3000;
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
  readonly #pacer: RacePacer;

  constructor(turn: Turn, resolve: (outcome: Outcome | undefined) => void) {
    this.#turn = turn;
    this.#resolve = resolve;
    this.#pacer = new RacePacer(turn.habits);
    this.#lead = new Attempt(turn, this);
    const { timeout = Infinity, race_after = Infinity } = turn.config.stall;
    this.#tickMs = Math.min(TICK_MS, timeout / 10, race_after / 10);
    this.#ticker = setInterval(() => this.#tick(), this.#tickMs);
    // V8 puts a function literal that is assigned to a property in the old heap, from where it would keep the whole
    // turn alive until a full collection.
    turn.client.onHangUp = this.#end.bind(this, undefined);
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
    if (attempt === this.#lead && turn.deliversLive && attempt.check.releasable) turn.client.release(attempt);
  }

  onOver(attempt: Attempt, failure: Failure | undefined): void {
    if (attempt === this.#lead) this.#leadIsOver(failure);
    else this.#rivalIsOver(attempt, failure);
  }

  #leadIsOver(failure: Failure | undefined): void {
    const [lead, rival] = [this.#lead, this.#rival];
    const replaceable = failure?.verdict === "retry" && !this.#leadIsShown;
    // A rival that is as stuck as the lead would only put off the policy's next step.
    const promising = failure?.class === "stall" ? Boolean(rival?.check.progress) : rival?.sent;
    if (rival && replaceable && promising) {
      this.#promote(rival, failure);
    } else {
      this.#dropRival();
      this.#end({ attempt: lead, failure });
    }
  }

  #rivalIsOver(rival: Attempt, failure: Failure | undefined): void {
    const finished = !failure || (failure.class === "no_finish_reason" && this.#turn.habits.finishes === false);
    if (failure && !finished) {
      this.#rival = undefined;
      this.#turn.record("drop", rival.number, failure);
      this.#pacer.rivalFailed(failure);
    } else if (this.#leadIsShown) {
      // The rival wrote a whole reply within the lead's silence, so the lead is stuck, not slow.
      this.#lead.cut();
    } else {
      this.#promote(rival);
      this.#end({ attempt: rival, failure });
    }
  }

  get #leadIsShown(): boolean {
    return this.#turn.client.source === this.#lead;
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
    else if (this.#pacer.resting || !turn.maySendAgain()) return;
    else if (!lead.sent) this.#connectAgain(now);
    else if (silentMs >= raceAfterMs) this.#race(now, raceAfterMs);
  }

  #connectAgain(now: number): void {
    if (now - (this.#rival ?? this.#lead).startedAt < SLOW_CONNECT_MS) return;
    this.#turn.record("race", this.#startRival().number, { class: "unreachable" });
  }

  #race(now: number, raceAfterMs: number): void {
    const [turn, rival] = [this.#turn, this.#rival];
    if (graceMs(this.#lead) < Infinity || turn.request.writesRemotely) return;
    const silentMs = now - this.#lead.progressAt;
    if (!(rival ? this.#pacer.tryReplace(now - rival.progressAt, raceAfterMs) : this.#pacer.tryRace(silentMs))) return;
    const estimatedTokens = estimateTokens(turn.outgoing.body?.length);
    turn.record("race", this.#startRival().number, { class: "stall" }, { delayMs: silentMs, estimatedTokens });
  }

  #startRival(): Attempt {
    this.#dropRival();
    this.#rival = new Attempt(this.#turn, this);
    return this.#rival;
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
      mayBeWritingCall: request.toolNames.length > 0 && attempt.check.atNaturalStop,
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
  if (check.hasEndMarker) return AFTER_END_MS;
  if (refused) return AFTER_REFUSAL_MS;
  return check.complete ? AFTER_FINISH_MS : Infinity;
}
