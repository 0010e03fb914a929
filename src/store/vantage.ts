import type { Store } from "./store.ts";

/** The clock that every host of this store agrees on. It never waits. */
export function nowOf(_store: Store): number {
  return Date.now();
}

/** This home's id in a store that hosts share; null in SQLite, where every row is its own. */
export function hostOf(_store: Store): string | null {
  return null;
}
