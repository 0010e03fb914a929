import { closeSync, existsSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { DatabaseSync, type SQLInputValue, type StatementSync } from "node:sqlite";
import {
  type CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  Kysely,
  type SqliteDatabase,
  SqliteDialect,
  type SqliteStatement,
  sql,
} from "kysely";
import { ensureHome } from "../config/home.ts";
import { storePath } from "./location.ts";
import { inodeOf, putBack, removeOrphanedLog } from "./lost-file.ts";
import { openReadOnly } from "./read-only.ts";
import type { Store, StoreOptions } from "./store.ts";
import { whenUnlocked } from "./transaction.ts";

export const BUSY_MS = 2000;
const MOST_STATEMENTS = 200;
/** SQLITE_CORRUPT and SQLITE_NOTADB. */
const DAMAGE_CODES = [11, 26];

const files = new WeakMap<Store, { database: DatabaseSync; file: string; inode: bigint | undefined }>();

/** The home's file, created if it is missing, in whatever format it has. */
export async function connectToFile(home: string, { busyMs = BUSY_MS, durable }: StoreOptions): Promise<Store> {
  ensureHome(home);
  const file = storePath(home);
  removeOrphanedLog(file);
  createOwnerOnly(file);
  const database = new DatabaseSync(file);
  const store: Store = new Kysely({ dialect: sqliteDialect(database, busyMs) });
  files.set(store, { database, file, inode: inodeOf(file) });
  try {
    await sql`pragma journal_mode = wal`.execute(store);
    await sql`pragma synchronous = ${sql.raw(durable ? "full" : "normal")}`.execute(store);
    return store;
  } catch (error) {
    database.close();
    throw error;
  }
}

/** Whether the store's file has been deleted or replaced. Without its home, nobody else can have another. */
export function hasLostFile(store: Store): boolean {
  const opened = files.get(store);
  return opened !== undefined && inodeOf(opened.file) !== opened.inode && existsSync(dirname(opened.file));
}

/** Closes a store that has lost its file, and first puts that back if no other has taken its place. */
export async function leaveLostFile(store: Store): Promise<void> {
  const opened = files.get(store);
  try {
    if (opened) await store.connection().execute(async () => putBack(opened.database, opened.file));
  } finally {
    await store.destroy();
  }
}

export function readFile(home: string): Store {
  return new Kysely({ dialect: sqliteDialect(openReadOnly(storePath(home)), BUSY_MS) });
}

/** Never opens an existing file: closing any descriptor would drop this process's SQLite locks on it. */
function createOwnerOnly(file: string): void {
  try {
    closeSync(openSync(file, "wx", 0o600));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  }
}

/**
 * Kysely over `node:sqlite`. A statement waits `busyMs` for a lock, but not inside SQLite: that would block the thread,
 * and with it every turn and any other connection of this process that holds the lock.
 */
function sqliteDialect(database: DatabaseSync, busyMs: number): Dialect {
  async function onCreateConnection(connection: DatabaseConnection): Promise<void> {
    const execute = connection.executeQuery.bind(connection);
    connection.executeQuery = <Row>(query: CompiledQuery) =>
      whenUnlocked(() => execute<Row>(query).catch(advise), busyMs);
  }
  /** An agent reads this too, in place of its tool's result. */
  function advise(error: Error & { errcode?: number }): never {
    if (DAMAGE_CODES.includes((error.errcode ?? 0) & 0xff)) {
      error.message += `. Only its owner should move ${database.location()} away: an empty store then takes its place, and a key or an unfinished job can repeat its writes`;
    }
    throw error;
  }
  return new SqliteDialect({ database: withStatementCache(database), onCreateConnection });
}

function withStatementCache(database: DatabaseSync): SqliteDatabase {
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
