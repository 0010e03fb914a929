import type { Condition } from "../../config/condition.ts";
import type { Fallback, ModelStrategy } from "../../config/models.ts";
import type { Route } from "../../config/routes.ts";
import type { Course } from "../course.ts";
import { isCompaction } from "../described.ts";
import type { Turn } from "../turn.ts";
import { type Place, placeOf } from "./places.ts";

/** A model to turn to. */
export interface Option {
  /** `provider/model`. */
  ref: string;
  condition?: Condition;
  fieldsOnly: boolean;
  /** Otherwise OpenClaw has to move on to it. */
  isReachable: boolean;
  /** Absent for the requested model, and for one that is not reachable. */
  place?: Place;
}

/** A fallback that cannot be used, with the reason's code in the journal. */
export interface Skip {
  ref: string;
  code: string;
}

/** A contract's own strategy comes before the general one. */
export function strategyOf({ relay, model, request, target }: Turn, course: Course): ModelStrategy | undefined {
  if (target.simulated) return undefined;
  const written = [...course.contracts.map(({ strategy }) => strategy), relay.config().model_strategy];
  return course.strategy ?? written.find((one) => one && [undefined, model, request.model].includes(one.primary));
}

/** The strategy with what it leaves to the request spelled out, so that it means the same at another provider. */
export function spelledOut(strategy: ModelStrategy, first: Turn): ModelStrategy {
  const fallbacks = strategy.fallbacks.map((fallback) => {
    const { ref, protocol, problem } = placeOf(fallback, first);
    if (fallback.base_url) return { ...fallback, api: protocol.name };
    return problem ? fallback : { ...fallback, model: ref };
  });
  return { ...strategy, fallbacks };
}

/** Gives nothing for the requested model itself, which a strategy for all requests may well list. */
export function optionOf(fallback: Fallback, first: Turn): Option | Skip | undefined {
  const place = placeOf(fallback, first);
  const { ref, problem } = place;
  if (problem) return { ref, code: problem.code };
  if (ref === first.model) return fallback.api_key_env ? { ref, code: "same_model" } : undefined;
  const option = { ref, condition: fallback.condition, fieldsOnly: fallback.fields_only };
  if (!place.isOpenClaws && place.protocol === first.request.protocol) return { ...option, isReachable: true, place };
  return openClawsNext(first).includes(ref) ? { ...option, isReachable: false } : { ref, code: "no_hand_over" };
}

/** The later models of OpenClaw's list, up to the first whose replies would not come through the relay. */
export function openClawsNext(first: Turn): string[] {
  const { facts, laterCandidates: later, relay, client, earlier } = first;
  if (!later || facts?.fallbacksInDoubt || client.source) return [];
  // The one has been through its list, and the list is not the other's.
  if (earlier?.endedBy === "hand_over" || isCompaction(first)) return [];
  const unrouted = later.findIndex((ref) => !isRouted(ref, relay.routes()));
  return (unrouted < 0 ? later : later.slice(0, unrouted)).filter((ref) => !relay.runs.unusable.has(ref));
}

export function isRouted(ref: string, routes: readonly Route[]): boolean {
  return routes.some(({ provider, retired }) => !retired && ref.startsWith(`${provider}/`));
}
