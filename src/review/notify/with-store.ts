import type { LazyStore } from "../../store/lazy-store.ts";
import type { Store } from "../../store/store.ts";
import { LOCK_PATIENCE_MS, whenUnlocked } from "../../store/transaction.ts";

const LONGEST_MS = LOCK_PATIENCE_MS + 2000;

/** A database that hangs must not hold up the news that it does. */
export async function inTime<Result>(work: Promise<Result>): Promise<Result> {
  const { promise: late, reject } = Promise.withResolvers<never>();
  const timer = setTimeout(
    () => reject(new Error(`the database did not answer in ${LONGEST_MS / 1000} s`)),
    LONGEST_MS,
  );
  return await Promise.race([work, late]).finally(() => clearTimeout(timer));
}

export function withStore<Result>(lazy: LazyStore, work: (store: Store) => Promise<Result>): Promise<Result> {
  return inTime(whenUnlocked(lazy.get, LOCK_PATIENCE_MS).then(work));
}
