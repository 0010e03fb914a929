import { watchFolder } from "../healer/watch/folder.ts";
import { isWatched } from "../healer/watch/lock.ts";
import { endWatch, watchService } from "../healer/watch/service/service.ts";
import { attempt } from "../openclaw/attempt.ts";
import { findTarget } from "../openclaw/install.ts";
import { planUninstall } from "../openclaw/setup/plan.ts";
import { confirmPlan, NOT_APPLIED, type PlanOptions } from "./confirm-plan.ts";
import { print } from "./print.ts";

export async function uninstall(options: PlanOptions): Promise<void> {
  const target = findTarget(options.profile);
  const plan = planUninstall(target);
  const service = [watchService(target)].find((candidate) => candidate?.isInstalled());
  // The copy in the home may run on a Node that lacks SQLite, and so cannot try the lock.
  const running = attempt(() => isWatched(watchFolder(target.home, target.install.stateDir)));
  const summary = [
    ...(service ? [`The service ${service.name} will be removed: ${service.file}`] : []),
    ...(running ? ["The watchdog will be ended. The gateway and its own service stay."] : []),
  ];
  const outcome = await confirmPlan(target, { ...plan, pending: plan.pending || summary.length > 0 }, options, summary);
  if (outcome.result === "applied") {
    await service?.remove();
    if (running) await endWatch(target);
  }
  const applied = [
    `clawmend is out of ${outcome.configFile}.`,
    ...(outcome.backup ? [`The file as it was is in ${outcome.backup}.`] : []),
    `Restart the gateway to stop the relay. Until then it still serves the old routes, so keep ${target.home}.`,
  ].join("\n");
  const unchanged = `${outcome.configFile} holds nothing of clawmend's. Nothing was changed.`;
  print(options, outcome, () => [{ ...NOT_APPLIED, applied, unchanged }[outcome.result]]);
}
