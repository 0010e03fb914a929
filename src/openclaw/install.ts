import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { findHome } from "../config/home.ts";
import { UsageError } from "../config/usage-error.ts";
import { systemHome } from "../system/user-home.ts";
import type { Target } from "./setup/plan.ts";

/** One OpenClaw, as its own command would find it. The config file may not exist. */
export interface Install {
  profile?: string;
  /** What `~` means to OpenClaw. */
  userHome: string;
  stateDir: string;
  configFile: string;
}

const CONFIG_NAMES = ["openclaw.json", "clawdbot.json"];

export function findInstall(profileOption: string | undefined, env: NodeJS.ProcessEnv = process.env): Install {
  const osHome = systemHome(env);
  const userHome = expandHome(env.OPENCLAW_HOME, osHome) ?? resolve(osHome);
  const stateOverride = expandHome(env.OPENCLAW_STATE_DIR, userHome);
  const configOverride = expandHome(env.OPENCLAW_CONFIG_PATH, userHome);
  const inherited = env.OPENCLAW_PROFILE?.trim() || undefined;

  if (profileOption !== undefined) {
    // Overrides that only spell out the shell's profile give way to the flag.
    const inheritedDir = profileDir(inherited ?? "default", userHome);
    const ownState = stateOverride === inheritedDir ? undefined : stateOverride;
    const ownConfig = !ownState && configOverride === join(inheritedDir, "openclaw.json") ? undefined : configOverride;
    const selectedDir = profileDir(profileOption, userHome);
    const stateDir = ownState ?? selectedDir;
    return { profile: profileOption, userHome, stateDir, configFile: ownConfig ?? join(stateDir, "openclaw.json") };
  }

  const defaultDirs = [join(userHome, ".openclaw"), join(userHome, ".clawdbot")];
  const stateDir = stateOverride ?? defaultDirs.find(existsSync) ?? join(userHome, ".openclaw");
  const candidates = (stateOverride ? [stateDir] : defaultDirs).flatMap((dir) =>
    CONFIG_NAMES.map((name) => join(dir, name)),
  );
  const configFile = configOverride ?? candidates.find(existsSync) ?? join(stateDir, "openclaw.json");
  // OpenClaw's manual says that the variable selects a profile, but its code still reads the default folder first.
  if (inherited && !stateOverride && !configOverride && !existsSync(configFile)) return findInstall(inherited, env);
  return { profile: inherited, userHome, stateDir, configFile };
}

/** What a command that is run from this shell works on. */
export function findTarget(profile: string | undefined): Target {
  return { home: findHome(), install: findInstall(profile), env: process.env };
}

export function expandHome(path: string | undefined, userHome: string): string | undefined {
  const typed = path?.trim();
  return typed ? resolve(typed.replace(/^~(?=$|[\\/])/, () => userHome)) : undefined;
}

function profileDir(profile: string, userHome: string): string {
  if (!/^[a-z0-9][\w-]{0,63}$/i.test(profile)) {
    throw new UsageError(`"${profile}" is not a profile name: OpenClaw allows letters, digits, "_" and "-".`);
  }
  return join(userHome, profile.toLowerCase() === "default" ? ".openclaw" : `.openclaw-${profile}`);
}
