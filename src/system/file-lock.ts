import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { isBusy } from "./sqlite-busy.ts";

/**
 * Nothing if another has it. It is SQLite's lock on an empty file, which Node has no other way to take: the system
 * frees it when its holder dies, and it needs no room on the disk.
 */
export function tryLock(file: string, waitMs = 0): Disposable | undefined {
  let database: DatabaseSync | undefined;
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    database = new DatabaseSync(file, { timeout: waitMs });
    database.exec("pragma journal_mode = memory; begin exclusive");
    return database;
  } catch (error) {
    database?.close();
    // A folder that cannot be written is no reason to leave the gateway unwatched, or its logs untrimmed.
    return isBusy(error) ? undefined : new DisposableStack();
  }
}
