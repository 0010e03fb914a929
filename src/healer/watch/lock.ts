import { existsSync } from "node:fs";
import { join } from "node:path";
import { tryLock } from "../../system/file-lock.ts";

/** Longer than `isWatched` holds the lock. */
const WAIT_MS = 500;

/** Nothing if another watchdog has it. */
export function lockWatch(folder: string): Disposable | undefined {
  return tryLock(lockFile(folder), WAIT_MS);
}

export function isWatched(folder: string): boolean {
  if (!existsSync(lockFile(folder))) return false;
  using lock = tryLock(lockFile(folder), 50);
  return lock === undefined;
}

function lockFile(folder: string): string {
  return join(folder, "watch.lock");
}
