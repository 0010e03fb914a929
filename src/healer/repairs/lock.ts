import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { tryLock } from "../../system/file-lock.ts";

const RETRY_MS = 50;

/** One repair at a time. */
export async function lockRepairs(home: string, signal?: AbortSignal): Promise<Disposable> {
  for (; ; await sleep(RETRY_MS, undefined, { signal })) {
    const lock = tryLock(join(home, "repairs.lock"));
    if (lock) return lock;
  }
}
