import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { ensureHome } from "../../config/home.ts";

const SQLITE_BUSY = 5;
const RETRY_MS = 50;

/**
 * One repair at a time. It is SQLite's lock on an empty file, which Node has no other way to take: the system frees
 * it when its holder dies, and it needs no room on the disk.
 */
export async function lockRepairs(home: string, signal?: AbortSignal): Promise<Disposable> {
  let database: DatabaseSync;
  try {
    ensureHome(home);
    database = new DatabaseSync(join(home, "repairs.lock"));
  } catch {
    // Then no snapshot can be written either, and only the trimming of logs goes on without one.
    return new DisposableStack();
  }
  try {
    while (!tryLock(database)) await sleep(RETRY_MS, undefined, { signal });
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

function tryLock(database: DatabaseSync): boolean {
  try {
    database.exec("pragma journal_mode = memory; begin exclusive");
    return true;
  } catch (error) {
    return (error as { errcode?: number }).errcode !== SQLITE_BUSY;
  }
}
