import { existsSync } from "node:fs";
import type { Kysely } from "kysely";
import { loadHostKey } from "../config/host-key.ts";
import { cannotOpen, type Outage } from "./errors.ts";
import { type Database, findDatabase, rememberWithoutPassword, storePath } from "./location.ts";
import { migrate } from "./migrations.ts";
import { refuseIfLeftBehind, refuseIfMoved } from "./one-ledger.ts";
import { connect, STATEMENT_MS } from "./postgres/connect.ts";
import { prepareDatabase } from "./postgres/prepare.ts";
import type { Tables } from "./schema.ts";
import { BUSY_MS, connectToFile, readFile } from "./sqlite.ts";

/** Other hosts hold the lock for some round trips at a time. */
const SHORTEST_LOCK_WAIT_MS = 1000;

export type Store = Kysely<Tables>;

export interface StoreOptions {
  /** How long a statement waits for a lock. Those behind it on the connection wait too. */
  busyMs?: number;
  /** Each commit waits for the disk, and so survives a power cut. */
  durable?: boolean;
  /** Operations will be recorded, so no process of this home may use another store from now on. */
  binds?: boolean;
  /** Called whenever PostgreSQL cannot be reached. */
  onOutage?(error: Outage): void;
}

/** Whether anything can have been recorded. Opening a store creates it. */
export function hasStore(home: string): boolean {
  return findDatabase(home) !== undefined || existsSync(storePath(home));
}

export async function openStore(home: string, options: StoreOptions = {}): Promise<Store> {
  const database = findDatabase(home);
  let store: Store | undefined;
  try {
    if (database) {
      store = connectShared(home, database, options);
      await prepareDatabase(store, database);
      await refuseIfLeftBehind(home, database, store);
      if (options.binds) rememberWithoutPassword(home, database);
    } else {
      store = await connectToFile(home, options);
      await refuseIfMoved(home, store);
      await migrate(store);
    }
    return store;
  } catch (error) {
    await store?.destroy();
    throw cannotOpen(database?.name ?? storePath(home), error);
  }
}

/** For a store that cannot be written. It must already have this version's format. */
export function openStoreToRead(home: string): Store {
  const database = findDatabase(home);
  return database ? connectShared(home, database, {}) : readFile(home);
}

function connectShared(home: string, database: Database, { busyMs = BUSY_MS, ...options }: StoreOptions): Store {
  const lockMs = Math.max(busyMs, SHORTEST_LOCK_WAIT_MS);
  return connect(database, loadHostKey(home).hostId, { ...options, lockMs, statementMs: STATEMENT_MS });
}
