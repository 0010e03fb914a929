import { type Finding, nameOf } from "../finding.ts";
import type { Outcome, Treatment } from "./job.ts";
import type { Observation } from "./policy.ts";

/** The policy sees to these, and knows whether someone else is about to. */
export const LIVENESS = ["gateway-down", "gateway-frozen"];

/** A gateway that serves is restarted only if its turns or spawns fail, or it has started without its channels. */
export function mayRestart(faults: Finding[], { reason }: Treatment): boolean {
  return (
    (reason !== "edit" && reason !== "routine") || faults.some((one) => one.case === "gateway-channels-suppressed")
  );
}

export function endOfStep(outcome: Outcome | undefined): Observation["step"] {
  if (outcome?.status !== "unrepaired") return "over";
  return outcome.faults.some(({ blocksStart }) => blocksStart) ? "failed" : "missed";
}

/** Every heal that fails leaves a diagnosis, so a fault that is only still there gets no second heal. */
export function isWorthHealing(faults: Finding[], { reason, escalated, left }: Treatment): boolean {
  const hasLeft = ({ case: id }: Finding): boolean => left.includes(id);
  const isFixable = ({ fixes }: Finding): boolean => fixes.some(({ needsOwner }) => !needsOwner);
  const isNew = (fault: Finding): boolean => !escalated.includes(nameOf(fault));

  if (reason === "retry") return !faults.some((fault) => fault.blocksStart && hasLeft(fault) && !isFixable(fault));
  if (reason === "recheck") {
    // Once the diagnosis is a day old it tries anyway, since no probe sees every cause.
    return (
      escalated.length === 0 || left.some((id) => !LIVENESS.includes(id) && !faults.some((fault) => fault.case === id))
    );
  }
  const own = faults.filter((fault) => !LIVENESS.includes(fault.case));
  // An edit may have made a known fault repairable.
  return own.some((fault) => isNew(fault) || (reason === "edit" && isFixable(fault)));
}
