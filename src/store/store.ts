import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync, type SQLInputValue } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { Kysely, type SqliteDatabase, SqliteDialect } from "kysely";
import { ensureHome } from "../config/home.ts";
import { migrate } from "./migrations.ts";
import type { Tables } from "./schema.ts";

const SQLITE_BUSY = 5;
const WAL_RETRY_MS = 10;

export type Store = Kysely<Tables>;

export function storePath(home: string): string {
  return join(home, "clawmend.sqlite");
}

/** SQLite blocks the thread while it waits for a lock, so a process that serves turns passes a short `busyMs`. */
export async function openStore(home: string, busyMs = 2000): Promise<Store> {
  const file = storePath(home);
  let database: DatabaseSync | undefined;
  try {
    ensureHome(home);
    createOwnerOnly(file);
    database = new DatabaseSync(file, { timeout: busyMs });
    await switchToWal(database, busyMs);
    const store = new Kysely<Tables>({ dialect: new SqliteDialect({ database: forKysely(database) }) });
    await migrate(store);
    return store;
  } catch (error) {
    database?.close();
    throw new Error(`The database ${file} cannot be opened: ${(error as Error).message}`, { cause: error });
  }
}

/** SQLite does not wait for the lock that this switch needs, so processes that start together try again. */
async function switchToWal(database: DatabaseSync, busyMs: number): Promise<void> {
  for (const deadline = performance.now() + busyMs; ; await sleep(WAL_RETRY_MS)) {
    try {
      return database.exec("pragma journal_mode = wal; pragma synchronous = normal");
    } catch (error) {
      if ((error as { errcode?: number }).errcode !== SQLITE_BUSY || performance.now() > deadline) throw error;
    }
  }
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
  return {
    close: () => database.close(),
    prepare(query) {
      const statement = database.prepare(query);
      return {
        reader: statement.columns().length > 0,
        all: (values) => statement.all(...(values as SQLInputValue[])),
        run: (values) => statement.run(...(values as SQLInputValue[])),
        iterate: (values) => statement.iterate(...(values as SQLInputValue[])),
      };
    },
  };
}
