import { setTimeout as sleep } from "node:timers/promises";
import type { StoreHealth } from "../config/routes.ts";
import { redact } from "../journal/redact.ts";
import type { LazyStore } from "../store/lazy-store.ts";

/** So that no number of requests makes more than one query a second. */
const FRESH_MS = 1000;
export const STORE_PATIENCE_MS = 2000;

/** Tells how the store is, waiting no longer than it is told. The store is asked only when somebody wants to know. */
export function watchStore(store: LazyStore): (waitMs: number) => Promise<StoreHealth> {
  let known: StoreHealth = { state: "unknown" };
  let answeredAt = -Infinity;
  let asking: Promise<void> | undefined;

  async function ask(): Promise<void> {
    const silence = setTimeout(() => {
      known = { state: "down", error: "the database does not answer" };
    }, STORE_PATIENCE_MS).unref();
    try {
      await (await store.get()).selectFrom("journal").select("id").limit(1).execute();
      known = { state: "up" };
    } catch (error) {
      known = { state: "down", error: redact((error as Error).message) };
    }
    clearTimeout(silence);
    answeredAt = performance.now();
  }

  return async (waitMs) => {
    if (performance.now() - answeredAt < FRESH_MS) return known;
    asking ??= ask().finally(() => {
      asking = undefined;
    });
    await Promise.race([asking, sleep(waitMs, undefined, { ref: false })]);
    return known;
  };
}
