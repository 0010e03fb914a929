import { planSetup } from "../openclaw/setup/plan.ts";
import { findTarget } from "./confirm-plan.ts";

export async function status(options: { profile?: string; json?: boolean }): Promise<void> {
  const { pending } = planSetup(findTarget(options.profile));
  console.log(options.json ? JSON.stringify({ setUp: !pending }) : pending ? "Run clawmend setup." : "Set up.");
}
