import { openStore, type Store, type StoreOptions } from "./store.ts";

/** Short, because a turn may be waiting for the statement, or for one behind it. */
const BUSY_MS = 25;

/** A store for processes that must outlive a broken database: it opens on first use, and again after a failure. */
export interface LazyStore {
  get(): Promise<Store>;
  close(): Promise<void>;
}

export function createLazyStore(home: string, { durable }: Pick<StoreOptions, "durable"> = {}): LazyStore {
  let opening: Promise<Store> | undefined;
  return {
    get() {
      opening ??= openStore(home, { busyMs: BUSY_MS, durable }).catch((error: unknown) => {
        opening = undefined;
        throw error;
      });
      return opening;
    },
    async close() {
      const store = await opening?.catch(() => undefined);
      opening = undefined;
      await store?.destroy();
    },
  };
}
