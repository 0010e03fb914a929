import { findPackage } from "../package.ts";
import { FIRST_WITH, isBefore, TESTED_RELEASE } from "../release.ts";
import { BY_COMMAND } from "../schema/by-command.ts";
import type { SetupPlan, Target } from "./plan.ts";

const UPGRADE = "Upgrade it with `openclaw update`, and run setup again. `clawmend run` and `verify` need no setup.";

/** What the plugin cannot do while OpenClaw lacks a part of its API. Turns and the ledger work all the same. */
const WITHOUT = [
  [FIRST_WITH.sessionLookUp, "deletes are not guarded"],
  [FIRST_WITH.startingLocalService, "the relay starts only with a turn, or through the watchdog"],
  [FIRST_WITH.modelLookUp, "the relay is not told of a run's deadline or fallbacks"],
  [FIRST_WITH.backgroundTasks, "a write in the background is not followed to its end"],
] as const;

/** A key that OpenClaw does not know keeps its gateway from starting, so a release that we do not test is asked. */
export async function assertFitsRelease({ home, install, env }: Target, plan: SetupPlan): Promise<void> {
  const { release, configs } = plan;
  if (isBefore(release, FIRST_WITH.ourKeys)) {
    throw new Error(
      `OpenClaw ${release} is too old: setup needs ${FIRST_WITH.ourKeys} or newer. Nothing was changed. ${UPGRADE}`,
    );
  }
  const openclaw = release !== TESTED_RELEASE && plan.files.length > 0 && findPackage(home, env);
  if (!openclaw) return;
  const subject = { home, install, env, openclaw };

  // Our plugins' folders may not have been written yet.
  async function refusedIn({ plugins: _, ...config }: Record<string, unknown>): Promise<string[]> {
    const issues = await BY_COMMAND.issues?.(subject, config);
    return (issues ?? []).filter(({ isWarning }) => !isWarning).map(({ path }) => path);
  }
  const after = await refusedIn(configs.next);
  const before = after.length > 0 ? await refusedIn(configs.current) : [];
  const ours = new Set(after.filter((path) => !before.includes(path)).map(upToProvider));
  if (ours.size === 0) return;
  const advice = isBefore(release, TESTED_RELEASE) ? UPGRADE : "Upgrade clawmend, and run setup again.";
  throw new Error(
    `OpenClaw ${release} would refuse what setup writes at ${[...ours].join(", ")}. Nothing was changed. ${advice}`,
  );
}

function upToProvider(path: string): string {
  return path.split(".").slice(0, 3).join(".");
}

export function releaseWarning(release: string | undefined): string | undefined {
  const lacks = WITHOUT.filter(([first]) => isBefore(release, first)).map(([, loss]) => loss);
  if (lacks.length === 0) return undefined;
  return `On OpenClaw ${release}, ${lacks.join("; ")}. Upgrade it to ${TESTED_RELEASE} for all of clawmend, and run setup again.`;
}
