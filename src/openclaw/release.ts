import { asString } from "../protocols/json.ts";
import { valueAt } from "./config/path.ts";
import { locatePackage } from "./package.ts";

/** The first release of OpenClaw that is known to have each thing. */
export const FIRST_WITH = {
  /** `localService`, and the other keys that setup writes for a provider. */
  ourKeys: "2026.5.12",
  sessionLookUp: "2026.6.11",
  startingLocalService: "2026.8.2",
  /** Tool search is on, in its trimmed form, for a provider that has a `localService`. */
  localToolSearch: "2026.9.1",
  modelLookUp: "2026.9.3",
  backgroundTasks: "2026.9.5",
  toolSearchByDefault: "2026.9.6",
} as const;

/** The release that all tests run on, and that the routing tables describe. */
export const TESTED_RELEASE = "2026.9.6";

/** That of the package, or else the last that wrote the config. */
export function findRelease(home: string, env: NodeJS.ProcessEnv, config: object): string | undefined {
  return locatePackage(home, env)?.version ?? asString(valueAt(config, ["meta", "lastTouchedVersion"]));
}

/** A release that is unknown, or is not named by its date, counts as a new one. */
export function isBefore(release: string | undefined, first: string): boolean {
  const date = /^20\d\d\.\d+\.\d+/.exec(release ?? "")?.[0];
  return date !== undefined && date.localeCompare(first, "en", { numeric: true }) < 0;
}
