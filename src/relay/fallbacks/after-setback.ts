import type { Setback } from "../attempt-loop.ts";
import type { Course } from "../course.ts";
import type { Move } from "../try-once.ts";
import type { Chain } from "./chain.ts";

/** Where a request goes when a model's tries have ended without a reply. */
export function afterSetback(chain: Chain, { open }: Course, setback: Setback): Move {
  const { action, failure, attempt } = setback;
  const { turn } = chain;
  // What a fallback or a correction ran into says nothing about the client's own request.
  const isOurDoing = turn !== turn.first || (open !== undefined && (failure.verdict === "fail" || action === "stop"));
  const mayLeave = turn.client.source !== attempt && !turn.request.writesRemotely;
  if (action !== "switch" && !(isOurDoing && mayLeave)) return { action: "fail", setback };

  const cause = action === "switch" ? failure : { ...failure, verdict: "switch" as const };
  const option = chain.choose(cause)?.option;
  if (option) return { action: "switch", option, attempt, cause, setback };
  if (!open) return { action: "fail", setback: { ...setback, action: action === "switch" ? "give_up" : action } };
  turn.record("drop", attempt, failure);
  return { action: "review", rejection: open };
}
