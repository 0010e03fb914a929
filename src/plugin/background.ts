import { setTimeout as sleep } from "node:timers/promises";
import { createLazyStore } from "../store/lazy-store.ts";
import type { Store } from "../store/store.ts";

const RETRY_DELAYS_MS = [100, 500];
const WARN_EVERY_MS = 10 * 60_000;

/** Work that no turn waits for, and whose failure only shows in the gateway's log. */
export interface Background {
  /** Never rejects. Tries again shortly, since another process may hold the database's lock. */
  withStore<Result>(what: string, work: (store: Store) => Promise<Result>): Promise<Result | undefined>;
  warn(what: string, error: unknown): void;
  close(): Promise<void>;
}

export function createBackground(home: string, log: (message: string) => void): Background {
  const store = createLazyStore(home);
  const warnedAt = new Map<string, number>();

  function warn(what: string, error: unknown): void {
    if (Date.now() - (warnedAt.get(what) ?? -Infinity) < WARN_EVERY_MS) return;
    warnedAt.set(what, Date.now());
    log(`clawmend could not ${what}: ${error instanceof Error ? error.message : error}. See \`clawmend status\`.`);
  }

  return {
    async withStore(what, work) {
      for (let tries = 0; ; tries++) {
        try {
          return await work(await store.get());
        } catch (error) {
          const delayMs = RETRY_DELAYS_MS[tries];
          if (delayMs === undefined) return void warn(what, error);
          await sleep(delayMs, undefined, { ref: false });
        }
      }
    },
    warn,
    close: () => store.close(),
  };
}
