import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { tryLock } from "../../system/file-lock.ts";

const RETRY_MS = 50;

/** One repair at a time. */
export async function lockRepairs(home: string, signal?: AbortSignal): Promise<Disposable> {
  for (; ; await sleep(RETRY_MS, undefined, { signal })) {
    const lock = tryLockRepairs(home);
    if (lock) return lock;
  }
}

export function tryLockRepairs(home: string): Disposable | undefined {
  return tryLock(join(home, "repairs.lock"));
}
