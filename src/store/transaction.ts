import { setTimeout as sleep } from "node:timers/promises";
import { CompiledQuery, type Kysely } from "kysely";
import { isBusy } from "../system/sqlite-busy.ts";
import type { Tables } from "./schema.ts";

/** For a transaction that must not be lost. Well within the 15 s that OpenClaw gives a hook. */
export const LOCK_PATIENCE_MS = 5000;
const RETRY_MS = 4;
export const BEGIN = CompiledQuery.raw("begin immediate");
export const COMMIT = CompiledQuery.raw("commit");
export const ROLLBACK = CompiledQuery.raw("rollback");
const holdsLock = new WeakSet<Kysely<Tables>>();

/**
 * Takes the write lock first, so that what `work` reads holds until it commits. `work` must wait for nothing but its
 * queries, since every other writer waits for it. Inside another transaction, it is part of that one.
 */
export function inTransaction<Result>(
  store: Kysely<Tables>,
  work: (db: Kysely<Tables>) => Promise<Result>,
  patienceMs = 0,
): Promise<Result> {
  if (holdsLock.has(store)) return work(store);
  const once = (): Promise<Result> =>
    store.connection().execute(async (db) => {
      await db.executeQuery(BEGIN);
      holdsLock.add(db);
      try {
        const result = await work(db);
        await db.executeQuery(COMMIT);
        return result;
      } catch (error) {
        // After a full disk or an I/O error SQLite has rolled back by itself, and the first error is the cause.
        await db.executeQuery(ROLLBACK).catch(() => {});
        throw error;
      }
    });
  return whenUnlocked(once, patienceMs);
}

/** Inside a transaction: commits what it has done, and takes the lock again. */
export async function commitSoFar(db: Kysely<Tables>): Promise<void> {
  await db.executeQuery(COMMIT);
  await db.executeQuery(BEGIN);
}

/** Tries again while another connection holds the lock, without blocking the thread in between. */
export async function whenUnlocked<Result>(work: () => Promise<Result>, patienceMs: number): Promise<Result> {
  for (const deadline = performance.now() + patienceMs; ; await sleep(RETRY_MS)) {
    try {
      return await work();
    } catch (error) {
      if (!isBusy(error) || performance.now() > deadline) throw error;
    }
  }
}
