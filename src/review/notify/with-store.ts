import type { LazyStore } from "../../store/lazy-store.ts";
import { inTime } from "../../store/promptly.ts";
import type { Store } from "../../store/store.ts";
import { LOCK_PATIENCE_MS, whenUnlocked } from "../../store/transaction.ts";

/** A database that hangs must not hold up the news that it does. */
export const STORE_PATIENCE_MS = LOCK_PATIENCE_MS + 2000;

export function withStore<Result>(lazy: LazyStore, work: (store: Store) => Promise<Result>): Promise<Result> {
  return inTime(whenUnlocked(lazy.get, LOCK_PATIENCE_MS).then(work), STORE_PATIENCE_MS);
}
