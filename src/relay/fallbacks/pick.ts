import type { Circumstances, Condition } from "../../config/condition.ts";
import type { Readiness } from "../next-step.ts";

/** A condition that needs more retries than this is not waited for. */
const LOOK_AHEAD = 9;

/** The first fallback whose condition holds or that has none; failing that, the one that would be due soonest. */
export function pickFallback<Option extends { condition?: Condition }>(
  options: readonly Option[],
  now: Circumstances,
): { option: Option; readiness: Readiness } | undefined {
  const due = options.find(({ condition }) => condition?.(now));
  if (due) return { option: due, readiness: "due" };
  const ready = options.find(({ condition }) => !condition);
  if (ready) return { option: ready, readiness: "ready" };
  for (let more = 1; more <= LOOK_AHEAD; more++) {
    const invalid = now.invalid + (now.error === "invalid_output" ? more : 0);
    const awaited = options.find(({ condition }) => condition?.({ ...now, retries: now.retries + more, invalid }));
    if (awaited) return { option: awaited, readiness: "awaited" };
  }
  return undefined;
}
