import { statSync } from "node:fs";

const RECHECK_MS = 250;

export interface FollowedFile<Value> {
  now(): Value;
  /** For hot paths: at most a quarter of a second old. */
  recent(): Value;
}

/** Loads a file again whenever it has changed. If it no longer loads, the last good value stays in force. */
export function followFile<Value>(
  file: string,
  load: () => Value,
  fallback: Value,
  warn: (message: string) => void,
): FollowedFile<Value> {
  let value = fallback;
  let loadedStamp: string | undefined;
  let checkedAt = -Infinity;

  function now(): Value {
    checkedAt = performance.now();
    const stamp = stampOf(file);
    if (stamp === loadedStamp) return value;
    loadedStamp = stamp;
    try {
      value = load();
    } catch (error) {
      warn(`${(error as Error).message}\nThe file is ignored until it is fixed.`);
    }
    return value;
  }

  now();
  return { now, recent: () => (performance.now() - checkedAt < RECHECK_MS ? value : now()) };
}

function stampOf(file: string): string {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    return `${stats?.ino} ${stats?.ctimeMs} ${stats?.size}`;
  } catch (error) {
    return String((error as NodeJS.ErrnoException).code);
  }
}
