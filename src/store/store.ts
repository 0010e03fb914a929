import { closeSync, existsSync, openSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { Kysely, sql } from "kysely";
import { ensureHome } from "../config/home.ts";
import { loadHostKey } from "../config/host-key.ts";
import { findDatabase, storePath } from "./location.ts";
import { migrate } from "./migrations.ts";
import { openReadOnly } from "./read-only.ts";
import type { Tables } from "./schema.ts";
import { sqliteDialect } from "./sqlite.ts";

const BUSY_MS = 2000;

export type Store = Kysely<Tables>;

export { storePath };

/** Whether anything can have been recorded. Opening a store creates it. */
export function hasStore(home: string): boolean {
  return findDatabase(home) !== undefined || existsSync(storePath(home));
}

export interface StoreOptions {
  /** How long a statement waits for a lock. Those behind it on the connection wait too. */
  busyMs?: number;
  /** Each commit waits for the disk, and so survives a power cut. */
  durable?: boolean;
}

export async function openStore(
  home: string,
  { busyMs = BUSY_MS, durable = false }: StoreOptions = {},
): Promise<Store> {
  const shared = findDatabase(home);
  if (shared) {
    const { connect } = await import("./postgres/connect.ts");
    const store = connect(shared, loadHostKey(home).hostId, {
      lockMs: Math.max(busyMs, 1000),
      statementMs: 5000,
      durable,
    });
    await migrate(store);
    return store;
  }
  const file = storePath(home);
  let database: DatabaseSync | undefined;
  try {
    ensureHome(home);
    createOwnerOnly(file);
    database = new DatabaseSync(file);
    const store = new Kysely<Tables>({ dialect: sqliteDialect(database, busyMs) });
    await sql`pragma journal_mode = wal`.execute(store);
    await sql`pragma synchronous = ${sql.raw(durable ? "full" : "normal")}`.execute(store);
    await migrate(store);
    return store;
  } catch (error) {
    database?.close();
    throw new Error(`The database ${file} cannot be opened: ${(error as Error).message}`, { cause: error });
  }
}

/** For a store that cannot be written. It must already have this version's format. */
export function openStoreToRead(home: string): Store {
  return new Kysely<Tables>({ dialect: sqliteDialect(openReadOnly(storePath(home)), BUSY_MS) });
}

/** Never opens an existing file: closing any descriptor would drop this process's SQLite locks on it. */
function createOwnerOnly(file: string): void {
  try {
    closeSync(openSync(file, "wx", 0o600));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  }
}
