import { chmodSync, closeSync, existsSync, fsyncSync, linkSync, openSync, rmSync, statSync } from "node:fs";
import type { DatabaseSync } from "node:sqlite";
import { tryLock } from "../system/file-lock.ts";

// A database that is deleted lives on for those who have it open, while everyone else would start an empty one.

const LOCK_WAIT_MS = 2000;

export function inodeOf(file: string): bigint | undefined {
  return statSync(file, { bigint: true, throwIfNoEntry: false })?.ino;
}

/** Writes the file again from a connection that is in no transaction. A damaged database is let go. */
export function putBack(database: DatabaseSync, file: string): void {
  whileMissing(file, () => {
    const draft = `${file}.${process.pid}`;
    try {
      database.prepare("vacuum into ?").run(draft);
      chmodSync(draft, 0o600);
      const descriptor = openSync(draft, "r+");
      fsyncSync(descriptor);
      closeSync(descriptor);
      removeLog(file);
      linkSync(draft, file);
    } catch {
    } finally {
      rmSync(draft, { force: true });
    }
  });
}

/** A new database would share them with the connections to the deleted one, and each would garble the other. */
export function removeOrphanedLog(file: string): void {
  if (existsSync(`${file}-shm`)) whileMissing(file, () => removeLog(file));
}

function removeLog(file: string): void {
  for (const ending of ["-wal", "-shm"]) rmSync(file + ending, { force: true });
}

function whileMissing(file: string, work: () => void): void {
  if (existsSync(file)) return;
  using lock = tryLock(`${file}.lock`, LOCK_WAIT_MS);
  if (!lock) throw new Error(`${file} was deleted, and another process is putting it back`);
  if (!existsSync(file)) work();
}
