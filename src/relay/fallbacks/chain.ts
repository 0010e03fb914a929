import type { Setback } from "../attempt-loop.ts";
import type { Course } from "../course.ts";
import { type Failure, isHostDown } from "../failure.ts";
import type { Readiness } from "../next-step.ts";
import { Turn } from "../turn.ts";
import { type Option, openClawsNext, optionOf, spelledOut, strategyOf } from "./options.ts";
import { pickFallback } from "./pick.ts";
import { errandTo, type Place } from "./places.ts";

/** How long a fallback that was down is left alone, while the requested model holds the turn. */
const REST_MS = 60_000;

type Cause = Pick<Failure, "class" | "status" | "waitMs"> & Partial<Pick<Failure, "verdict">>;

export interface Switch {
  option: Option;
  cause: Cause;
  /** Absent if the cause is an invalid output. */
  setback?: Setback;
}

/** The models that one request may go through, and the one that it is with. */
export class Chain {
  turn: Turn;
  fieldsOnly: boolean;
  readonly #first: Turn;
  readonly #course: Course;
  readonly #turns: Turn[];
  /** Where the requested model was left. It keeps the last word, since only its error means anything to the client. */
  #setback: Setback | undefined;
  /** Fallbacks that may recover, and for how long each is to rest once the requested model has the turn again. */
  readonly #down = new Map<string, number>();
  readonly #skipped = new Set<string>();

  constructor(first: Turn, course: Course) {
    this.turn = this.#first = first;
    this.#turns = [first];
    this.#course = course;
    this.fieldsOnly = course.handedTo?.model === first.model && course.handedTo.fieldsOnly;
  }

  /** Where to go after this failure, and whether it is time to. */
  choose(cause: Cause): { option: Option; readiness: Readiness } | undefined {
    const { turn } = this;
    const { retries, rejections } = this.#course;
    const isUsable = (option: Option): boolean => this.#isUsable(option, cause);
    const choice = pickFallback(this.#options().filter(isUsable), {
      retries,
      invalid: rejections.length,
      status: cause.status ?? 0,
      error: cause.class,
      tokens: turn.spent.tokens,
      background: turn.facts?.unattended === true,
    });
    // A fallback that cannot work is no reason to wait for a condition.
    if (choice && (choice.readiness !== "awaited" || turn === this.#first || cause.verdict !== "switch")) return choice;

    if (this.#setback && cause.class !== "invalid_output") {
      return { option: { ref: this.#first.model, fieldsOnly: false, isReachable: true }, readiness: "ready" };
    }
    const theirs = rejections.length > 0 ? openClawsNext(this.#first) : [];
    const option = theirs.map((ref) => ({ ref, fieldsOnly: false, isReachable: false })).find(isUsable);
    return option ? { option, readiness: "ready" } : choice;
  }

  moveTo(move: Switch): void {
    const { place, fieldsOnly } = move.option;
    this.#leave(move);
    if (!place) this.#startRests();
    const turn = place ? this.#turnAt(place) : this.#first;
    turn.attemptsElsewhere = this.#turns.reduce((sum, { attempts }) => sum + attempts, -turn.attempts);
    this.turn = turn;
    this.fieldsOnly = fieldsOnly;
  }

  /** Puts into the course what OpenClaw's next request has to know. */
  leaveToOpenClaw(move: Switch): void {
    this.#leave(move);
    const strategy = strategyOf(this.#first, this.#course);
    this.#course.strategy = strategy && spelledOut(strategy, this.#first);
    this.#course.handedTo = { model: move.option.ref, fieldsOnly: move.option.fieldsOnly };
  }

  /** The setback that the requested model goes on from, if the request has just come back to it. */
  takeSetback(): Setback | undefined {
    const setback = this.turn === this.#first ? this.#setback : undefined;
    if (setback) this.#setback = undefined;
    return setback;
  }

  #turnAt(place: Place): Turn {
    const known = this.#turns.find(({ model }) => model === place.ref);
    if (known) return known;
    const { relay, request, client } = this.#first;
    const turn = new Turn(relay, errandTo(place, { ...request.body, model: place.model }), client, this.#first);
    this.#turns.push(turn);
    return turn;
  }

  #leave({ cause, setback }: Switch): void {
    const { model } = this.turn;
    if (this.turn === this.#first && setback) {
      this.#setback = setback;
      return;
    }
    this.#course.restsUntil.set(model, Infinity);
    // A second stall would again keep the requested model waiting for minutes.
    const mayRecover = cause.verdict === "retry" && cause.class !== "stall";
    const wasInvalid = this.#course.rejections.some(({ candidate }) => candidate.model === model);
    if (mayRecover && !wasInvalid) this.#down.set(model, Math.max(REST_MS, cause.waitMs ?? 0));
  }

  /** Not before now, or slow fallbacks could pass the turn between them for ever. */
  #startRests(): void {
    for (const [ref, restMs] of this.#down) {
      if (restMs < this.#first.timeLeftMs()) this.#course.restsUntil.set(ref, Date.now() + restMs);
    }
    this.#down.clear();
  }

  #isUsable({ ref, place }: Option, cause: Cause): boolean {
    const { model, target } = this.turn;
    const isResting = (this.#course.restsUntil.get(ref) ?? 0) > Date.now();
    return ref !== model && !isResting && !(isHostDown(cause) && place?.target.origin === target.origin);
  }

  /** The journal is told once of each fallback that cannot be used. */
  #options(): Option[] {
    return (strategyOf(this.#first, this.#course)?.fallbacks ?? []).flatMap((fallback) => {
      const option = optionOf(fallback, this.#first);
      if (!option || !("code" in option)) return option ?? [];
      if (!this.#skipped.has(option.ref)) {
        this.turn.record("drop", this.turn.attempts + 1, undefined, { code: option.code, to: option.ref });
      }
      this.#skipped.add(option.ref);
      return [];
    });
  }
}
