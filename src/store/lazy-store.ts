import { sql } from "kysely";
import { doubtedMs } from "./doubted-time.ts";
import { Outage } from "./errors.ts";
import { findDatabase } from "./location.ts";
import { promptly } from "./promptly.ts";
import { hasLostFile, leaveLostFile } from "./sqlite.ts";
import { openStore, type Store, type StoreOptions } from "./store.ts";

/** Short, because a turn may be waiting for the statement, or for one behind it. */
const BUSY_MS = 25;
const PROBE_EVERY_MS = 1000;
/** Enough for a server that is back to answer, so that the first caller after an outage need not fail. */
const PROBE_WAIT_MS = 250;
/** For those who got the store just before the home changed to another. */
const LINGER_MS = 10_000;

/**
 * A store for processes that must outlive a broken database: it opens on first use, and again after a failure, a
 * move or the loss of its file. While PostgreSQL is known to be down, `get` fails fast.
 */
export interface LazyStore {
  get(): Promise<Store>;
  close(): Promise<void>;
  /** To be added to the time for which anything is kept. */
  doubtedMs(): number;
}

type Opener = Omit<LazyStore, "doubtedMs">;

export function createLazyStore(home: string, options: Pick<StoreOptions, "durable" | "binds"> = {}): LazyStore {
  let url: string | undefined;
  let current: Opener | undefined;
  return {
    doubtedMs: () => doubtedMs(home),
    async get() {
      const wanted = findDatabase(home)?.url;
      if (current && wanted !== url) {
        setTimeout(current.close, LINGER_MS).unref();
        current = undefined;
      }
      url = wanted;
      current ??= openWhenNeeded(home, options);
      return await current.get();
    },
    async close() {
      const closing = current;
      current = undefined;
      await closing?.close();
    },
  };
}

function openWhenNeeded(home: string, options: StoreOptions): Opener {
  let opening: Promise<Store> | undefined;
  let opened: Store | undefined;
  let outage: Outage | undefined;
  let probing: Promise<unknown> | undefined;
  let timer: NodeJS.Timeout | undefined;
  let isClosed = false;

  function open(): Promise<Store> {
    if (!opening || (opened && hasLostFile(opened))) opening = openAnew();
    return opening;
  }

  async function openAnew(): Promise<Store> {
    const lost = opened;
    opened = undefined;
    try {
      if (lost) await leaveLostFile(lost);
      opened = await openStore(home, { ...options, busyMs: BUSY_MS, onOutage });
      return opened;
    } catch (error) {
      opening = undefined;
      throw error;
    }
  }

  function onOutage(error: Outage): void {
    outage = error;
    clearTimeout(timer);
    if (!isClosed) timer = setTimeout(probe, PROBE_EVERY_MS).unref();
  }

  /** One at a time. It resolves when the server has answered, or should have. */
  function probe(): Promise<unknown> {
    probing ??= promptly(ask(), PROBE_WAIT_MS);
    return probing;
  }

  async function ask(): Promise<void> {
    try {
      await sql`select 1`.execute(await open());
      outage = undefined;
    } catch (error) {
      if (error instanceof Outage) onOutage(error);
      else outage = undefined;
    }
    probing = undefined;
  }

  return {
    async get() {
      if (outage) await probe();
      if (outage) throw outage;
      return await open();
    },
    async close() {
      isClosed = true;
      clearTimeout(timer);
      await opening?.then((store) => store.destroy()).catch(() => {});
    },
  };
}
