import type { Condition } from "../../config/condition.ts";
import type { Fallback, ModelStrategy } from "../../config/models.ts";
import type { Route } from "../../config/routes.ts";
import type { Course } from "../course.ts";
import type { Failure } from "../failure.ts";
import type { Readiness } from "../next-step.ts";
import { Turn } from "../turn.ts";
import { pickFallback } from "./pick.ts";
import { errandTo, type Place, placeOf } from "./places.ts";

/** How long a fallback that was down is left alone, while the requested model holds the turn. */
const REST_MS = 60_000;

export interface Option {
  /** `provider/model`. */
  ref: string;
  condition?: Condition;
  fieldsOnly: boolean;
  /** Absent for the requested model, and for one that only OpenClaw can reach. */
  place?: Place;
}

export interface Choice {
  option: Option;
  readiness: Readiness;
}

type Cause = Pick<Failure, "class" | "status"> & Partial<Pick<Failure, "verdict">>;

/** The models that one request may go through, and the one that it is with. */
export class Chain {
  turn: Turn;
  fieldsOnly: boolean;
  readonly #course: Course;
  readonly #turns: Turn[];

  constructor(first: Turn, course: Course) {
    this.turn = first;
    this.#turns = [first];
    this.#course = course;
    this.fieldsOnly = course.handedTo?.model === first.model && course.handedTo.fieldsOnly;
  }

  /** Where to go after this failure, and whether it is time to. */
  choose(cause: Cause): Choice | undefined {
    const { turn } = this;
    const { first, spent, facts } = turn;
    const { retries, rejections, restsUntil } = this.#course;
    const hostIsDown = cause.class === "unreachable" || cause.class === "certificate";
    const usable = ({ ref, place }: Option): boolean =>
      ref !== turn.model &&
      (restsUntil.get(ref) ?? 0) <= Date.now() &&
      !(hostIsDown && place?.target.origin === turn.target.origin);
    const own = (this.#strategy()?.fallbacks ?? []).flatMap((fallback) => this.#optionOf(fallback)).filter(usable);
    const choice = pickFallback(own, {
      retries,
      invalid: rejections.length,
      status: cause.status ?? 0,
      error: cause.class,
      tokens: spent.tokens,
      background: facts?.unattended === true,
    });
    // A fallback that cannot work is no reason to wait for a condition.
    if (choice && (choice.readiness !== "awaited" || turn === first || cause.verdict !== "switch")) return choice;

    const isInvalid = cause.class === "invalid_output";
    const rest = [...(isInvalid ? [] : [first.model]), ...(rejections.length > 0 ? this.#openClawsNext() : [])];
    const option = rest.map((ref) => ({ ref, fieldsOnly: false })).find(usable);
    return option ? { option, readiness: "ready" } : choice;
  }

  /** Leaves the present model. Returns false if the next is one that OpenClaw has to move on to. */
  moveTo({ ref, place, fieldsOnly }: Option, cause: Cause): boolean {
    const { first, model } = this.turn;
    const mayRecover =
      cause.verdict === "retry" && !this.#course.rejections.some((one) => one.candidate.model === model);
    // The requested model keeps the last word on a provider's failure, since only its error means anything to the client.
    if (this.turn !== first || cause.class === "invalid_output") {
      this.#course.restsUntil.set(model, mayRecover ? Date.now() + REST_MS : Infinity);
    }
    let next = this.#turns.find((turn) => turn.model === ref);
    if (!next && place) {
      next = new Turn(first.relay, errandTo(place, { ...first.request.body, model: place.model }), first.client, first);
      this.#turns.push(next);
    }
    if (!next) {
      this.#course.strategy = this.#strategy();
      this.#course.handedTo = { model: ref, fieldsOnly };
      return false;
    }
    next.attemptsElsewhere = this.#turns.reduce((sum, turn) => sum + turn.attempts, -next.attempts);
    this.turn = next;
    this.fieldsOnly = fieldsOnly;
    return true;
  }

  /** A contract's own strategy comes before the general one. */
  #strategy(): ModelStrategy | undefined {
    const { relay, model, request, target } = this.turn.first;
    if (target.simulated) return undefined;
    const written = [...this.#course.contracts.map(({ strategy }) => strategy), relay.config().model_strategy];
    return (
      this.#course.strategy ?? written.find((one) => one && [undefined, model, request.model].includes(one.primary))
    );
  }

  #optionOf(fallback: Fallback): Option[] {
    const { first } = this.turn;
    const place = placeOf(fallback, first);
    const option = { ref: place.ref, condition: fallback.condition, fieldsOnly: fallback.fields_only };
    if (place.ref === first.model) return [];
    if (!place.isOpenClaws && place.protocol === first.request.protocol) return [{ ...option, place }];
    return this.#openClawsNext().includes(place.ref) ? [option] : [];
  }

  /** The later models of OpenClaw's list, up to the first whose replies would not come through the relay. */
  #openClawsNext(): string[] {
    const { facts, model, relay, client, earlier } = this.turn.first;
    const place = facts?.candidates.indexOf(model) ?? -1;
    if (!facts || place < 0 || facts.fallbacksInDoubt || client.source || earlier?.endedBy === "hand_over") return [];
    const later = facts.candidates.slice(place + 1);
    const unrouted = later.findIndex((ref) => !isRouted(ref, relay.routes()));
    return (unrouted < 0 ? later : later.slice(0, unrouted)).filter((ref) => !relay.runs.unusable.has(ref));
  }
}

export function isRouted(ref: string, routes: readonly Route[]): boolean {
  return routes.some(({ provider, retired }) => !retired && ref.startsWith(`${provider}/`));
}
