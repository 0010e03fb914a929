import { loadHostKey } from "../config/host-key.ts";
import { createLazyStore } from "../store/lazy-store.ts";
import { openStore, type Store } from "../store/store.ts";
import { inTransaction, LOCK_PATIENCE_MS, whenUnlocked } from "../store/transaction.ts";
import { nowOf } from "../store/vantage.ts";
import { isAlive, livingSenders, type ProcessId, type Senders } from "../system/processes.ts";

/** The store, with the clock and the processes that its operations are judged by. */
export interface Ledger {
  /** Opened as `durable`. */
  store: Store;
  host: string;
  now(): number;
  isAlive(process: ProcessId): boolean;
  livingSenders(senders: Senders | undefined): number[];
}

declare const locked: unique symbol;
/** A ledger that holds the write lock. Whatever changes an operation takes one. */
export type Locked = Ledger & { [locked]: true };

export function createLedger(store: Store, host: string): Ledger {
  return { store, host, now: () => nowOf(store), isAlive, livingSenders };
}

export function atomically<Result>(ledger: Ledger, work: (ledger: Locked) => Promise<Result>): Promise<Result> {
  return inTransaction(ledger.store, (store) => work({ ...ledger, store } as Locked), LOCK_PATIENCE_MS);
}

/** For a command that ends soon. A process that must outlive a broken database uses `createLazyLedger`. */
export async function openLedger(home: string): Promise<Ledger & AsyncDisposable> {
  const { hostId } = loadHostKey(home);
  const store = await whenUnlocked(() => openStore(home, { durable: true }), LOCK_PATIENCE_MS);
  return { ...createLedger(store, hostId), [Symbol.asyncDispose]: () => store.destroy() };
}

export interface LazyLedger {
  get(): Promise<Ledger>;
  close(): Promise<void>;
}

export function createLazyLedger(home: string): LazyLedger {
  const store = createLazyStore(home, { durable: true });
  let hostId: string | undefined;
  return {
    async get() {
      const opened = await whenUnlocked(store.get, LOCK_PATIENCE_MS);
      hostId ??= loadHostKey(home).hostId;
      return createLedger(opened, hostId);
    },
    close: store.close,
  };
}
