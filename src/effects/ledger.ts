import { uptime } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { loadHostKey } from "../config/host-key.ts";
import { hasMoved } from "../store/errors.ts";
import { createLazyStore, type LazyStore } from "../store/lazy-store.ts";
import { openStore, type Store, type StoreOptions } from "../store/store.ts";
import { inTransaction, LOCK_PATIENCE_MS, whenUnlocked } from "../store/transaction.ts";
import { isShared, nowOf } from "../store/vantage.ts";
import { isAlive, livingSenders, type ProcessId, type Senders } from "../system/processes.ts";

/** A move closes the old file just before it names the new database. */
const MOVE_ENDS_MS = 500;

/** The store, with the clock and the processes that its operations are judged by. */
export interface Ledger {
  /** Opened as `durable`. */
  store: Store;
  host: string;
  now(): number;
  /** A clock that nobody can set, where `now` is this machine's own. */
  uptimeMs?(): number | undefined;
  isAlive(process: ProcessId): boolean;
  livingSenders(senders: Senders | undefined): number[];
  /** Opens the store that the home has now. */
  reopen?(): Promise<Store>;
}

declare const locked: unique symbol;
/** A ledger that holds the write lock. Whatever changes an operation takes one. */
export type Locked = Ledger & { [locked]: true };

export function createLedger(store: Store, host: string, reopen?: Ledger["reopen"]): Ledger {
  const uptimeMs = () => (isShared(ledger.store) ? undefined : Math.round(uptime() * 1000));
  const ledger: Ledger = { store, host, now: () => nowOf(ledger.store), uptimeMs, isAlive, livingSenders, reopen };
  return ledger;
}

export async function atomically<Result>(ledger: Ledger, work: (ledger: Locked) => Promise<Result>): Promise<Result> {
  const once = (): Promise<Result> =>
    inTransaction(ledger.store, (store) => work({ ...ledger, store } as Locked), LOCK_PATIENCE_MS);
  try {
    return await once();
  } catch (error) {
    if (!ledger.reopen || !hasMoved(error)) throw error;
    // A command that ran all through `store move` records its end where its start has gone.
    await sleep(MOVE_ENDS_MS);
    ledger.store = await ledger.reopen();
    return await once();
  }
}

/** For a command that ends soon. A process that must outlive a broken database uses `createLazyLedger`. */
export async function openLedger(
  home: string,
  { binds }: Pick<StoreOptions, "binds"> = {},
): Promise<Ledger & AsyncDisposable> {
  const { hostId } = loadHostKey(home);
  const opened = new AsyncDisposableStack();
  const open = async (): Promise<Store> =>
    opened.use(await whenUnlocked(() => openStore(home, { durable: true, binds }), LOCK_PATIENCE_MS));
  return Object.assign(createLedger(await open(), hostId, open), {
    [Symbol.asyncDispose]: () => opened.disposeAsync(),
  });
}

export interface LazyLedger extends Omit<LazyStore, "get"> {
  get(): Promise<Ledger>;
}

export function createLazyLedger(home: string): LazyLedger {
  const store = createLazyStore(home, { durable: true, binds: true });
  let hostId: string | undefined;
  return {
    async get() {
      const opened = await whenUnlocked(store.get, LOCK_PATIENCE_MS);
      hostId ??= loadHostKey(home).hostId;
      return createLedger(opened, hostId, store.get);
    },
    close: store.close,
    doubtedMs: store.doubtedMs,
  };
}
