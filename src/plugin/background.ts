import { setTimeout as sleep } from "node:timers/promises";
import { createLazyStore } from "../store/lazy-store.ts";
import { promptly } from "../store/promptly.ts";
import type { Store } from "../store/store.ts";
import { messageOf } from "../system/message-of.ts";
import { MINUTE_MS } from "../system/time.ts";

const RETRY_DELAYS_MS = [100, 500];
const WARN_EVERY_MS = 10 * MINUTE_MS;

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
  let last: Promise<unknown> = Promise.resolve();

  function warn(what: string, error: unknown): void {
    if (performance.now() - (warnedAt.get(what) ?? -Infinity) < WARN_EVERY_MS) return;
    warnedAt.set(what, performance.now());
    log(`clawmend could not ${what}: ${messageOf(error)}. See \`clawmend status\`.`);
  }

  /** A run's notes build on each other, and over a network they would otherwise overtake each other. */
  function inOrder<Result>(work: (store: Store) => Promise<Result>): Promise<Result> {
    const result = promptly(last).then(store.get).then(work);
    last = result.catch(() => {});
    return result;
  }

  return {
    async withStore(what, work) {
      for (let tries = 0; ; tries++) {
        try {
          return await inOrder(work);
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
