import { hash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { tmpdir, uptime } from "node:os";
import { join } from "node:path";
import { attempt } from "../../openclaw/attempt.ts";
import { findInstall, type Install } from "../../openclaw/install.ts";
import { isSamePath } from "../../openclaw/same-path.ts";
import { asObject, asString } from "../../protocols/json.ts";
import { environmentOf, factsOf, type ProcessFacts } from "../../system/process-facts.ts";
import { identify, isAlive } from "../../system/processes.ts";

/** Windows' two ways of telling a start round it differently. */
const STAMP_SLACK = process.platform === "win32" ? 1 : 0;

/** What OpenClaw writes when it takes a state folder. Only a death leaves it behind. */
export interface Lock {
  role: string;
  pid: number;
  port?: number;
  takenAt: number;
  /** Absent unless the very process that wrote it is alive. */
  holder?: ProcessFacts;
}

let lastHolder: ProcessFacts | undefined;

/** `isUrgent` allows an answer from memory, on systems where asking takes a program. Never signal on that. */
export async function readLock(install: Install, isUrgent = false): Promise<Lock | undefined> {
  const locks: Lock[] = [];
  for (const file of lockFiles(install)) {
    const written = asObject(attempt(() => JSON.parse(readFileSync(file, "utf8"))));
    const { pid, port, startTime, stateDir, configPath } = written;
    // A copy of a state folder brings along the lock of the original's gateway.
    const isOurs = stateDir ? isSamePath(asString(stateDir), install.stateDir) : configPath === install.configFile;
    if (!isOurs || typeof pid !== "number") continue;
    const takenAt = Date.parse(asString(written.createdAt));
    const isRemembered = isUrgent && process.platform !== "linux" && lastHolder?.pid === pid;
    const facts = !isAlive(identify(pid)) ? undefined : isRemembered ? lastHolder : await factsOf(pid);
    const holder = facts && hasStamp(facts, startTime) && isOfThisBoot(facts, takenAt) ? facts : undefined;
    lastHolder = holder;
    const role = asString(written.role) || "gateway";
    locks.push({ role, pid, port: typeof port === "number" ? port : undefined, takenAt, holder });
  }
  return locks.find(({ holder }) => holder) ?? locks[0];
}

/** A gateway in a container knows the mounted state folder by another path. */
export function hasContainersLock(install: Install): boolean {
  return lockFiles(install).some((file) => {
    const stateDir = asString(asObject(attempt(() => JSON.parse(readFileSync(file, "utf8")))).stateDir);
    return stateDir !== "" && !isSamePath(stateDir, install.stateDir);
  });
}

/** Only another install's lock proves that: one of this user's profiles, or the one that its variables name. */
export async function isAnotherInstalls({ userHome, stateDir }: Install, pid: number): Promise<boolean> {
  const profiles = (attempt(() => readdirSync(userHome)) ?? [])
    .filter((name) => name.startsWith(".openclaw"))
    .map((name) => ({ OPENCLAW_STATE_DIR: join(userHome, name) }));
  for (const env of [environmentOf(pid), ...profiles]) {
    const other = env && attempt(() => findInstall(undefined, env));
    if (other && !isSamePath(other.stateDir, stateDir) && (await readLock(other))?.holder?.pid === pid) return true;
  }
  return false;
}

export function hasStamp({ stamp }: ProcessFacts, recorded: unknown): boolean {
  return typeof recorded === "number" && Math.abs(stamp - recorded) <= STAMP_SLACK;
}

/** Linux counts pids and starts afresh at each boot. The title is for a clock that was set since. */
function isOfThisBoot({ name }: ProcessFacts, takenAt: number): boolean {
  return name.startsWith("openclaw") || takenAt >= Date.now() - uptime() * 1000;
}

function lockFiles({ stateDir, configFile }: Install): string[] {
  const folders = (attempt(() => readdirSync(join(stateDir, "tmp"))) ?? []).filter((it) =>
    /^openclaw(-\d+)?$/.test(it),
  );
  const own = process.getuid ? `openclaw-${process.getuid()}` : "openclaw";
  const ofOlderVersions = join(tmpdir(), own, `gateway.${hash("sha256", configFile).slice(0, 8)}.lock`);
  return [...folders.map((folder) => join(stateDir, "tmp", folder, "gateway.state.lock")), ofOlderVersions];
}
