import type { Reply } from "../protocols/reply.ts";
import { alternativeTo, wayToFallback } from "./alternatives.ts";
import type { Attempt } from "./attempt.ts";
import { type Setback, tryModel } from "./attempt-loop.ts";
import type { Client } from "./client.ts";
import { bindContracts } from "./correction/binding.ts";
import { askToCorrect } from "./correction/correct.ts";
import { withCorrectedFields } from "./correction/fields-only.ts";
import { holdForReview, tellHeld } from "./correction/hold.ts";
import { type Inspection, inspect, type Rejection } from "./correction/inspect.ts";
import { nextCorrection } from "./correction/next-correction.ts";
import { type Course, earlierCourse, keepCourse, newCourse } from "./course.ts";
import { endInFailure, handOver, stop } from "./endings.ts";
import type { Failure } from "./failure.ts";
import { Chain, type Option } from "./fallbacks/chain.ts";
import type { Turn } from "./turn.ts";

const INVALID = { class: "invalid_output" } as const;

/** Takes a model request through retries, corrections and fallbacks, until the client has its answer or the reason. */
export async function answerRequest(client: Client, first: Turn): Promise<void> {
  // Beside the first attempt, not before it.
  if (!first.facts) void first.refreshFacts();
  const course = (first.relay.runs.courses.size > 0 && (await earlierCourse(first))) || newCourse(first);
  if (course.held) return tellHeld(client, first, course.held);
  if (endAsDecided(client, first, course)) return;
  const request = new Request(client, new Chain(first, course), course, bindContracts(first, course));
  while (await request.tryOnce());
}

/** OpenClaw asks again, or asks another model, after an ending of ours. Another client's next request may be new. */
function endAsDecided(client: Client, turn: Turn, { handedTo }: Course): boolean {
  const runaway = turn.fromOpenClaw && turn.earlier?.endedBy === "stop" ? turn.earlier.failures.at(-1) : undefined;
  const candidates = turn.facts?.candidates ?? [];
  const place = candidates.indexOf(turn.model);
  const isSkipped = handedTo && place >= 0 && place < candidates.indexOf(handedTo.model) && !turn.earlier;
  if (runaway) {
    turn.record("stop", turn.attempts, runaway);
    stop(client, turn, runaway);
  } else if (turn.earlier?.endedBy === "restart" || isSkipped) {
    turn.leaveBudget("hand_over");
    handOver(client, "fallback");
  } else {
    return false;
  }
  return true;
}

/** Each step resolves to whether the request goes on. */
class Request {
  readonly #client: Client;
  readonly #chain: Chain;
  readonly #course: Course;
  readonly #bound: Promise<void>;

  constructor(client: Client, chain: Chain, course: Course, bound: Promise<void>) {
    this.#client = client;
    this.#chain = chain;
    this.#course = course;
    this.#bound = bound;
  }

  async tryOnce(): Promise<boolean> {
    const [chain, course] = [this.#chain, this.#course];
    const [{ turn }, { open }] = [chain, course];
    const [startedAt, tokensBefore] = [performance.now(), turn.spent.tokens];
    const fields = open && askToCorrect(turn, course, open, chain.fieldsOnly);
    const decision = await tryModel(turn, (failure) => {
      course.retries++;
      const hasAlternative = turn === turn.first && alternativeTo(failure, turn) !== undefined;
      return { hasAlternative, fallback: chain.choose(failure)?.readiness };
    });
    if (!decision) return this.#cancel();
    const { attempt } = decision;
    if (decision.action !== "answer") {
      if (decision.action !== "pass" || !decision.failure.mendable) return this.#afterSetback(decision);
      turn.learnFromPass(decision.failure);
    }
    if (attempt.repairs.length > 0) turn.record("repair", attempt.number, undefined, { repairs: attempt.repairs });

    await this.#bound;
    const doubted = decision.action === "answer" ? undefined : decision.failure;
    if (course.contracts.length === 0 || attempt.refused) return this.#deliver(attempt, doubted);
    const merged = open && fields && withCorrectedFields(open, fields, attempt.reply());
    const inspection = await inspect(turn, course, merged ?? attempt.reply());
    if (this.#client.gone) return this.#cancel();
    const { rejection } = inspection;
    if (!rejection) return this.#deliver(attempt, doubted, inspection, merged);

    const rules = rejection.candidate.problems.map(({ field = "", rule }) => `${field}:${rule}`);
    turn.record("reject", attempt, INVALID, {
      contract: rejection.contract.name,
      rules,
      confidence: inspection.confidence,
    });
    // The next try will take about as long as this one, and cost about as much.
    const affordable =
      !turn.request.writesRemotely &&
      turn.timeLeftMs() > performance.now() - startedAt &&
      2 * turn.spent.tokens - tokensBefore <= turn.relay.config().output.token_budget;
    return this.#afterRejection(rejection, affordable);
  }

  #deliver(attempt: Attempt, doubted: Failure | undefined, inspection?: Inspection, merged?: Reply): false {
    const [client, course, { turn }] = [this.#client, this.#course, this.#chain];
    // Text that led up to a rejected call has been shown, and the corrected call has to follow it.
    const carrier = client.source ?? attempt;
    const reply = carrier === attempt ? merged : (merged ?? attempt.reply());
    if (reply) carrier.amend(client.source ? { ...reply, text: carrier.reply().text } : reply);
    client.deliver(carrier, attempt.refused ? turn.target.relocate(attempt.headers) : undefined);
    const met = inspection?.met.length ? { contract: inspection.met.join(), confidence: inspection.confidence } : {};
    turn.record(attempt.refused || doubted ? "pass" : "answer", attempt, doubted, met);

    // The run's later requests start afresh, unless this reply was only a step toward the correction.
    const isSettled = !course.open || inspection?.met.includes(course.open.contract.name);
    Object.assign(course, { open: undefined, handedTo: undefined, restsUntil: new Map() });
    if (isSettled) Object.assign(course, { rejections: [], retries: 0, tokens: 0 });
    else keepCourse(turn, course);
    return false;
  }

  async #afterSetback(setback: Setback): Promise<boolean> {
    const { action, failure, attempt } = setback;
    const [{ turn }, { open }] = [this.#chain, this.#course];
    // What a fallback or a correction was refused for says nothing about the client's own request.
    const isOurDoing = turn !== turn.first || (open !== undefined && failure.verdict === "fail");
    const mayLeave = this.#client.source !== attempt && !turn.request.writesRemotely && action !== "stop";
    if (action === "switch" || (isOurDoing && mayLeave)) {
      const cause = action === "switch" ? failure : { ...failure, verdict: "switch" as const };
      const option = this.#chain.choose(cause)?.option;
      if (option) return this.#switchTo(option, attempt, cause);
      if (open) {
        turn.record("drop", attempt, failure);
        return this.#hold(open);
      }
    }
    if (open) keepCourse(turn, this.#course);
    await this.#bound;
    await endInFailure(this.#client, turn, { ...setback, action: action === "switch" ? "give_up" : action });
    return false;
  }

  async #afterRejection(rejection: Rejection, affordable: boolean): Promise<boolean> {
    const [course, { turn }] = [this.#course, this.#chain];
    if (rejection.doubt) return this.#hold(rejection);
    course.rejections.push(rejection);
    course.retries++;
    // A reply without the output leaves the earlier one to be corrected.
    if (rejection.output) course.open = rejection;
    const choice = this.#chain.choose(INVALID);
    const step = nextCorrection({
      kinds: rejection.candidate.problems.map(({ kind }) => kind),
      invalidHere: course.rejections.filter(({ candidate }) => candidate.model === turn.model).length,
      invalid: course.rejections.length,
      fallback: choice?.readiness,
      background: turn.facts?.unattended === true,
      affordable,
    });
    if (step === "switch" && choice) return this.#switchTo(choice.option, turn.attempts, INVALID);
    return step === "correct" || this.#hold(course.open ?? rejection);
  }

  async #switchTo(option: Option, attempt: Attempt | number, cause: Parameters<Chain["moveTo"]>[1]): Promise<boolean> {
    const { turn } = this.#chain;
    const isOurs = this.#chain.moveTo(option, cause);
    turn.record(isOurs ? "switch" : "hand_over", attempt, cause, { to: option.ref });
    if (isOurs) return true;
    const way = wayToFallback(turn);
    keepCourse(turn, this.#course);
    turn.first.leaveBudget(way === "fallback" ? "hand_over" : "restart");
    await turn.relay.journal.flush();
    handOver(this.#client, way);
    return false;
  }

  async #hold(rejection: Rejection): Promise<false> {
    await holdForReview(this.#client, this.#chain.turn, this.#course, rejection);
    return false;
  }

  /** A person who hangs up wants no answer. A job that has run out of time still leaves its output to the owner. */
  async #cancel(): Promise<false> {
    const [{ turn }, { open }] = [this.#chain, this.#course];
    turn.record("cancel", turn.attempts);
    return open && turn.facts?.unattended ? this.#hold(open) : false;
  }
}
