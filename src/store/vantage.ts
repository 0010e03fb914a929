import type { Store } from "./store.ts";

/** What the adapter of a shared store carries. A store and all of its transactions have one adapter. */
export interface Vantage {
  host: string;
  now(): number;
}

/** The clock that every host of this store agrees on. It never waits. */
export function nowOf(store: Store): number {
  return vantageOf(store)?.now() ?? Date.now();
}

/** This home's id in a store that hosts share; null in SQLite, where every row is its own. */
export function hostOf(store: Store): string | null {
  return vantageOf(store)?.host ?? null;
}

export function isShared(store: Store): boolean {
  return vantageOf(store) !== undefined;
}

function vantageOf(store: Store): Vantage | undefined {
  return (store.getExecutor().adapter as { vantage?: Vantage }).vantage;
}
