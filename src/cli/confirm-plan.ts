import { loadConfig } from "../config/load.ts";
import { applyPlan } from "../openclaw/setup/apply.ts";
import type { Plan, Target } from "../openclaw/setup/plan.ts";
import { agrees } from "./ask.ts";

export interface PlanOptions {
  profile?: string;
  yes?: boolean;
  json?: boolean;
}

export interface Outcome {
  result: "applied" | "unchanged" | "declined" | "needs_yes";
  configFile: string;
  diff: string;
  backup?: string;
}

export const NOT_APPLIED = {
  declined: "Nothing was changed.",
  needs_yes: "Nothing was changed, since there is no terminal to ask on. Run this again with --yes.",
};

/** Shows the diff, and applies the plan if the user agrees. With `--json` nobody is asked. `first` may refuse. */
export async function confirmPlan(
  target: Target,
  plan: Plan,
  { yes, json }: PlanOptions,
  summary: string[] = [],
  first?: () => Promise<unknown>,
): Promise<Outcome> {
  const shown = { configFile: target.install.configFile, diff: plan.diff };
  if (!json && plan.pending) console.log(plan.diff || "Only clawmend's own files change.\n");
  if (!json && summary.length > 0) console.log(`${summary.join("\n")}\n`);
  if (!plan.pending) return { result: "unchanged", ...shown };
  if (!yes && (json || !process.stdin.isTTY)) return { result: "needs_yes", ...shown };
  if (!yes && !(await agrees("Make these changes?"))) return { result: "declined", ...shown };
  await first?.();
  const backup = applyPlan(target, plan);
  // The change stands without its snapshot.
  await keepSnapshot(target).catch(() => {});
  return { result: "applied", ...shown, backup };
}

/** OpenClaw often has no backup of its own, and an older one of ours would take this change back. */
async function keepSnapshot(target: Target): Promise<void> {
  const [{ saveGoodConfig }, { examine }] = await Promise.all([
    import("../healer/config/snapshots.ts"),
    import("../healer/patient.ts"),
  ]);
  await saveGoodConfig(examine({ ...target, settings: loadConfig(target.home).healer }));
}
