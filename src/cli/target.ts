import { findHome } from "../config/home.ts";
import { findInstall } from "../openclaw/install.ts";
import type { Target } from "../openclaw/setup/plan.ts";

export function findTarget(profile: string | undefined): Target {
  return { home: findHome(), install: findInstall(profile), env: process.env };
}
