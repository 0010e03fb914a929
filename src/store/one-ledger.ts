import { existsSync } from "node:fs";
import { UsageError } from "../config/usage-error.ts";
import { type Database, findDatabase, rememberDatabase, storePath, URL_VARIABLE, urlPath } from "./location.ts";
import { hasTable } from "./migrations.ts";
import { hasArrived, type Move, readFence } from "./move/fence.ts";
import { readFile } from "./sqlite.ts";
import type { Store } from "./store.ts";
import { inTransaction } from "./transaction.ts";

// A home with two ledgers would run in one what the other has confirmed. So it opens neither until it has one.

export async function refuseIfMoved(home: string, file: Store): Promise<void> {
  const move = await readFence(file);
  if (!move) return;
  throw new UsageError(
    `The store in ${home} has moved to ${move.database}, and ${urlPath(home)} is missing. Set ${URL_VARIABLE} and run \`clawmend store move\` again.`,
  );
}

export async function refuseIfLeftBehind(home: string, database: Database, shared: Store): Promise<void> {
  const move = await moveOutOf(home, database);
  // The move holds the lock until its rows are there.
  if (!move || (await hasArrived(shared, move)) || (await inTransaction(shared, (db) => hasArrived(db, move)))) return;
  throw new UsageError(
    move.database === database.name
      ? `The move of ${storePath(home)} to ${database.name} was not finished. Run \`clawmend store move\` again.`
      : wrongDatabase(home, move, database),
  );
}

export function wrongDatabase(home: string, move: Move, { name, source }: Database): string {
  return `${source} names ${name}, which does not have this home's ledger: that has moved to ${move.database}. Name that database, or a copy of it. To start without the ledger, move ${storePath(home)} away.`;
}

/** For `setup`: if the variable is set, the services use its database too. Returns its name. It needs no connection. */
export async function rememberChosenDatabase(home: string): Promise<string | undefined> {
  const database = findDatabase(home);
  if (database?.source !== URL_VARIABLE) return undefined;
  await moveOutOf(home, database);
  rememberDatabase(home, database.url);
  return database.name;
}

/** The move that the home's SQLite file has made. Throws if it has made none and has something to lose. */
async function moveOutOf(home: string, { name, source }: Database): Promise<Move | undefined> {
  const path = storePath(home);
  if (!existsSync(path)) return undefined;
  try {
    await using file = readFile(home);
    const move = await readFence(file);
    if (move || !(await hasLedger(file))) return move;
  } catch (error) {
    throw new Error(`${path} may hold a ledger, and cannot be read (${(error as Error).message}). Move it away.`, {
      cause: error,
    });
  }
  const back = source === URL_VARIABLE ? `unset ${source}` : `delete ${source}`;
  throw new UsageError(
    `${path} holds a ledger that ${name} does not have, so finished work could run again. Run \`clawmend store move\` to take it there, or ${back}.`,
  );
}

async function hasLedger(file: Store): Promise<boolean> {
  for (const table of ["operations", "review_items"] as const) {
    const isThere = await hasTable(file, table);
    if (isThere && (await file.selectFrom(table).select("id").limit(1).executeTakeFirst())) return true;
  }
  return false;
}
