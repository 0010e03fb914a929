import { sql } from "kysely";
import { MOVED } from "../errors.ts";
import { hasTable } from "../migrations.ts";
import type { Store } from "../store.ts";

/** One row of the table `moves`, which the SQLite file and the database that took its rows both have. */
export interface Move {
  id: string;
  /** Where it went, with no password. */
  database: string;
  at: number;
}

const WRITES = ["insert", "update", "delete"];

const movesOf = (store: Store) => store.withTables<{ moves: Move }>();

export async function readFence(file: Store): Promise<Move | undefined> {
  if (!(await hasTable(file, "moves"))) return undefined;
  return await movesOf(file).selectFrom("moves").selectAll().executeTakeFirst();
}

export async function hasArrived(shared: Store, { id }: Move): Promise<boolean> {
  if (!(await hasTable(shared, "moves"))) return false;
  return (await movesOf(shared).selectFrom("moves").select("id").where("id", "=", id).execute()).length > 0;
}

export async function noteMove(store: Store, move: Move): Promise<void> {
  await store.schema
    .createTable("moves")
    .ifNotExists()
    .addColumn("id", "text", (column) => column.primaryKey())
    .addColumn("database", "text", (column) => column.notNull())
    .addColumn("at", "bigint", (column) => column.notNull())
    .execute();
  await movesOf(store).insertInto("moves").values(move).execute();
}

/** Triggers, since they also stop a process that has the file open, whatever its version. */
export async function raiseFence(file: Store, tables: string[], move: Move): Promise<void> {
  await noteMove(file, move);
  for (const table of tables) {
    for (const write of WRITES) {
      await sql`create trigger ${sql.id(`moved_${write}_${table}`)} before ${sql.raw(write)} on ${sql.id(table)}
        begin select raise(abort, ${sql.lit(MOVED)}); end`.execute(file);
    }
  }
}

export async function lowerFence(file: Store, tables: string[]): Promise<void> {
  await file.schema.dropTable("moves").execute();
  for (const table of tables) {
    for (const write of WRITES) await sql`drop trigger if exists ${sql.id(`moved_${write}_${table}`)}`.execute(file);
  }
}
