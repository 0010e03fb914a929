import { planSetup } from "../openclaw/setup/plan.ts";
import { confirmPlan, findTarget, NOT_APPLIED, type PlanOptions } from "./confirm-plan.ts";

export async function setup(options: PlanOptions): Promise<void> {
  const target = findTarget(options.profile);
  const plan = planSetup(target);
  const outcome = await confirmPlan(target, plan, options);
  if (options.json) return console.log(JSON.stringify(outcome, null, 2));
  console.log({ ...NOT_APPLIED, unchanged: "Already set up.", applied: "Set up." }[outcome.result]);
}
