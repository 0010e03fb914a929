import { type Failure, isHostDown } from "./failure.ts";
import type { Turn } from "./turn.ts";

/**
 * What else OpenClaw could try. `fallback` is certain, and is reached with a neutral 400. With `its-own`, OpenClaw
 * gets the true error and goes its usual way, since a 400 would lose the turn if nothing were left.
 *
 * OpenClaw leaves a model only from an attempt in which no tool had side effects, and otherwise ends the turn on a 400.
 * So `fallback-after-restart` first sends a transient error, on which it starts a clean attempt; that one gets the 400.
 */
export type Alternative = "fallback" | "fallback-after-restart" | "its-own";

export function alternativeTo(failure: Failure, turn: Turn): Alternative | undefined {
  const { facts, target, earlier } = turn;
  if (!facts) return target.route?.modelsWithFallback?.includes(turn.request.model) ? "its-own" : undefined;

  const throttled = failure.class === "rate_limit";
  if (throttled && !turn.keyWasRotated && facts.providersWithSpareKey.includes(target.provider)) return "its-own";
  // A run that comes back after a hand-over has been through its list.
  if (earlier?.endedBy === "hand_over" && !throttled && !facts.fallbacksInDoubt) return undefined;

  const later = turn.laterCandidates?.filter((next) => !turn.relay.runs.unusable.has(next)) ?? [];
  const elsewhere = (candidate: string): boolean => !target.providersOnHost.includes(candidate.split("/")[0] ?? "");
  if (!later.some((candidate) => !isHostDown(failure) || elsewhere(candidate))) return undefined;
  if (facts.fallbacksInDoubt) return "its-own";
  return wayToFallback(turn);
}

export function wayToFallback(turn: Turn): Exclude<Alternative, "its-own"> {
  return turn.request.recentHistory().some(({ type }) => type === "result") ? "fallback-after-restart" : "fallback";
}
