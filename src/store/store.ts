import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync, type SQLInputValue, type StatementSync } from "node:sqlite";
import { Kysely, type SqliteDatabase, SqliteDialect, type SqliteStatement, sql } from "kysely";
import { ensureHome } from "../config/home.ts";
import { migrate } from "./migrations.ts";
import { openReadOnly } from "./read-only.ts";
import type { Tables } from "./schema.ts";
import { whenUnlocked } from "./transaction.ts";

const MOST_STATEMENTS = 200;

export type Store = Kysely<Tables>;

export function storePath(home: string): string {
  return join(home, "clawmend.sqlite");
}

export interface StoreOptions {
  /** SQLite blocks the thread while it waits for a lock, so a process that serves turns keeps this short. */
  busyMs?: number;
  /** Each commit waits for the disk, and so survives a power cut. */
  durable?: boolean;
}

export async function openStore(home: string, { busyMs = 2000, durable = false }: StoreOptions = {}): Promise<Store> {
  const file = storePath(home);
  let database: DatabaseSync | undefined;
  try {
    ensureHome(home);
    createOwnerOnly(file);
    database = new DatabaseSync(file, { timeout: busyMs });
    const store = storeOn(database);
    // SQLite does not wait for the lock that this switch needs, so processes that start together try again.
    await whenUnlocked(() => sql`pragma journal_mode = wal`.execute(store), busyMs);
    database.exec(`pragma synchronous = ${durable ? "full" : "normal"}`);
    await migrate(store);
    return store;
  } catch (error) {
    database?.close();
    throw new Error(`The database ${file} cannot be opened: ${(error as Error).message}`, { cause: error });
  }
}

/** For a store that cannot be written. It must already have this version's format. */
export function openStoreToRead(home: string): Store {
  return storeOn(openReadOnly(storePath(home)));
}

function storeOn(database: DatabaseSync): Store {
  return new Kysely<Tables>({ dialect: new SqliteDialect({ database: forKysely(database) }) });
}

/** Never opens an existing file: closing any descriptor would drop this process's SQLite locks on it. */
function createOwnerOnly(file: string): void {
  try {
    closeSync(openSync(file, "wx", 0o600));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  }
}

function forKysely(database: DatabaseSync): SqliteDatabase {
  const prepared = new Map<string, SqliteStatement>();
  return {
    close: () => database.close(),
    prepare(query) {
      if (prepared.size >= MOST_STATEMENTS) prepared.clear();
      const statement = prepared.get(query) ?? statementOf(database.prepare(query));
      prepared.set(query, statement);
      return statement;
    },
  };
}

function statementOf(statement: StatementSync): SqliteStatement {
  return {
    reader: statement.columns().length > 0,
    all: (values) => statement.all(...(values as SQLInputValue[])),
    run: (values) => statement.run(...(values as SQLInputValue[])),
    iterate: (values) => statement.iterate(...(values as SQLInputValue[])),
  };
}
