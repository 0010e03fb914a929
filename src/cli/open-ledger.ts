import { findHome } from "../config/home.ts";
import { UsageError } from "../config/usage-error.ts";
import { createLedger, type Ledger, openLedger } from "../effects/ledger.ts";
import { countOperations } from "../effects/rows.ts";
import { sweepWithoutLooking } from "../effects/upkeep.ts";
import { tryCommit } from "../status/try-commit.ts";
import { Outage } from "../store/errors.ts";
import { formatOf } from "../store/migrations.ts";
import { hasStore, openStore, openStoreToRead, type Store } from "../store/store.ts";

export interface SweptLedger extends Ledger, AsyncDisposable {
  /** Why it can only be read. */
  writeError?: string;
}

/** Notices deaths and answers first, since no other process need be running. Nothing, if there is no store. */
export async function openSwept(home: string): Promise<SweptLedger | undefined> {
  if (!hasStore(home)) return undefined;
  let ledger: SweptLedger | undefined;
  try {
    ledger = await openLedger(home);
    await sweepWithoutLooking(ledger);
    return ledger;
  } catch (error) {
    const readable: SweptLedger = ledger ?? ledgerOf(await openToRead(home, error));
    return Object.assign(readable, { writeError: (error as Error).message });
  }
}

/** For a list, which is empty if there is no store. Notes go to stderr, so that JSON stays JSON. */
export async function ledgerToList(): Promise<SweptLedger | undefined> {
  const ledger = await openSwept(findHome());
  if (!ledger) console.error(noLedger());
  return ledger && withWarning(ledger);
}

export async function ledgerToShow(): Promise<SweptLedger> {
  return withWarning(await existingLedger());
}

export async function ledgerToChange(): Promise<SweptLedger> {
  const ledger = await existingLedger();
  // A sweep with nothing to notice only reads, so it takes a write to find a full disk or a read-only file.
  await tryCommit(ledger).catch((error: Error) => {
    ledger.writeError ??= error.message;
  });
  if (!ledger.writeError) return ledger;
  await ledger[Symbol.asyncDispose]();
  throw new Error(`The ledger cannot be written, so nothing was changed: ${ledger.writeError}`);
}

/** For the journal, which can be read even on a full disk. */
export function storeToRead(home: string): Promise<Store> {
  return openStore(home).catch((error) => openToRead(home, error));
}

async function existingLedger(): Promise<SweptLedger> {
  const ledger = await openSwept(findHome());
  if (!ledger) throw new UsageError(noLedger());
  return ledger;
}

function withWarning(ledger: SweptLedger): SweptLedger {
  if (ledger.writeError)
    console.error(`The ledger cannot be written, so this may be out of date: ${ledger.writeError}`);
  return ledger;
}

function noLedger(): string {
  return `There is no ledger in ${findHome()} yet: nothing has been recorded.`;
}

function ledgerOf(store: Store): SweptLedger {
  return { ...createLedger(store, ""), [Symbol.asyncDispose]: () => store.destroy() };
}

/** If it cannot be read either, the first error says more. */
async function openToRead(home: string, writeError: unknown): Promise<Store> {
  // A server that is down would be waited for twice, and the wrong store shows nothing true.
  if (writeError instanceof Outage || writeError instanceof UsageError) throw writeError;
  let store: Store | undefined;
  try {
    store = openStoreToRead(home);
    // SQLite opens any file, and finds out what it is at the first query.
    await countOperations(store, ["unknown"]);
    await formatOf(store);
    return store;
  } catch {
    await store?.destroy();
    throw writeError;
  }
}
