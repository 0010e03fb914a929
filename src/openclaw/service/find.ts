import { basename } from "node:path";
import { runnerWith } from "../../system/run-program.ts";
import { systemHome } from "../../system/user-home.ts";
import { attempt } from "../attempt.ts";
import { findInstall, type Install } from "../install.ts";
import { isSamePath } from "../same-path.ts";
import { launchdServices } from "./launchd.ts";
import { scheduledTasks } from "./schtasks.ts";
import type { Account, GatewayService, Runner } from "./service.ts";
import { systemdServices, withUserBus } from "./systemd.ts";

const MANAGERS: Partial<Record<NodeJS.Platform, (account: Account) => GatewayService[]>> = {
  linux: systemdServices,
  darwin: launchdServices,
  win32: scheduledTasks,
};

/** Nothing if none is installed for this very install. It only reads files. */
export function findService(
  { stateDir, profile = /^\.openclaw-(.+)/.exec(basename(stateDir))?.[1] }: Install,
  env: NodeJS.ProcessEnv,
  run: Runner = runnerWith(withUserBus(env)),
  platform: NodeJS.Platform = process.platform,
): GatewayService | undefined {
  const home = systemHome(env);
  const account = { home, stateDir, profile: profile?.toLowerCase() === "default" ? undefined : profile, env, run };
  return MANAGERS[platform]?.(account).find((service) => {
    const { environment } = service;
    const itsProfile = optionOf(service, "--profile") ?? environment.OPENCLAW_PROFILE;
    const served = attempt(() => findInstall(itsProfile, { HOME: home, ...environment }));
    return served !== undefined && isSamePath(served.stateDir, stateDir);
  });
}

export function optionOf({ command }: GatewayService, option: string): string | undefined {
  const words = command.flatMap((word) => (word.startsWith(`${option}=`) ? word.split("=") : word));
  return words.includes(option) ? words[words.indexOf(option) + 1] : undefined;
}
