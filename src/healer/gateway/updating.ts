import { hostname } from "node:os";
import { attempt } from "../../openclaw/attempt.ts";
import { findInstall } from "../../openclaw/install.ts";
import { locatePackage } from "../../openclaw/package.ts";
import { asArray, asObject, parseJson } from "../../protocols/json.ts";
import { environmentOf, factsOf, ownProcesses } from "../../system/process-facts.ts";
import { MINUTE_MS } from "../../system/time.ts";
import { isSwappedByNpm } from "../install/updating.ts";
import type { Ward } from "../patient.ts";
import { runningUpdates } from "./history.ts";
import { hasStamp, readLock } from "./lock.ts";

/** OpenClaw takes an update for abandoned after this long. A doctor may be waiting at a prompt for days. */
const LONGEST_WORK_MS = 30 * MINUTE_MS;

/** Whether OpenClaw's update or doctor, or npm, is at work on this install. */
export async function isUpdating(ward: Ward): Promise<boolean> {
  const root = locatePackage(ward.home, ward.env)?.root;
  if (root && isSwappedByNpm(root)) return true;
  const lock = await readLock(ward.install, true);
  if (lock?.holder && lock.role === "sqlite-maintenance") return true;
  for (const { origin } of runningUpdates(ward.install)) {
    const { driver, previousDrivers } = asObject(parseJson(origin));
    for (const { host, pid, startIdentity } of [driver, ...asArray(previousDrivers)].map(asObject)) {
      const facts = host === hostname() ? await factsOf(Number(pid)) : undefined;
      if (facts && hasStamp(facts, Number(startIdentity))) return true;
    }
  }
  return await hasCommand(ward, /^openclaw-(update|doctor|triage)$/, LONGEST_WORK_MS);
}

/** Whether a young `openclaw` with such a title may be about this install. A title is a reason to wait, and no more. */
export async function hasCommand({ install }: Ward, title: RegExp, youngerThanMs: number): Promise<boolean> {
  return (await ownProcesses()).some(({ pid, name, startedAt }) => {
    if (!title.test(name) || Date.now() - startedAt > youngerThanMs) return false;
    const env = environmentOf(pid);
    // On Linux only a process that is ending shows none.
    if (!env) return process.platform !== "linux";
    // A title hides the `--profile` option, so all of one user's profiles count.
    return attempt(() => findInstall(undefined, env))?.userHome === install.userHome;
  });
}
