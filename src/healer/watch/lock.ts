import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";

const SQLITE_BUSY = 5;
/** Longer than `isWatched` holds the lock. */
const WAIT_MS = 500;

/**
 * Nothing if another watchdog has it. It is SQLite's lock on an empty file: the system frees it when its holder dies,
 * and it needs no room on the disk.
 */
export function lockWatch(folder: string, waitMs = WAIT_MS): Disposable | undefined {
  let database: DatabaseSync | undefined;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    database = new DatabaseSync(lockFile(folder), { timeout: waitMs });
    database.exec("pragma journal_mode = memory; begin exclusive");
    return database;
  } catch (error) {
    database?.close();
    // A home that cannot be written is no reason to leave the gateway unwatched.
    return (error as { errcode?: number }).errcode === SQLITE_BUSY ? undefined : new DisposableStack();
  }
}

export function isWatched(folder: string): boolean {
  if (!existsSync(lockFile(folder))) return false;
  using lock = lockWatch(folder, 50);
  return lock === undefined;
}

function lockFile(folder: string): string {
  return join(folder, "watch.lock");
}
