import { sql } from "kysely";
import type { Store } from "../store.ts";

const COUNTS = [
  "answered",
  "saved",
  "given_up",
  "faults",
  "duplicates_prevented",
  "repairs",
  "corrections",
  "held_outputs",
  "guarded_deletes",
  "retry_tokens",
];

export async function addStatistics(db: Store): Promise<void> {
  await db.schema.alterTable("journal").addColumn("host", "text").execute();
  // Partial, so that a sound turn and a sound write do not pay for it. For `not in`, SQLite builds a table at each insert.
  await db.schema
    .createIndex("journal_of_note")
    .on("journal")
    .column("id")
    .where(
      sql<boolean>`part <> 'drill' and action <> 'answer' and action <> 'prepare' and action <> 'attempt' and action <> 'confirm'`,
    )
    .execute();
  await db.schema
    .createIndex("journal_of_healer")
    .on("journal")
    .column("run")
    .where(sql.ref("part"), "=", "healer")
    .execute();

  let totals = db.schema.createTable("journal_totals").addColumn("hour", "bigint", (column) => column.notNull());
  for (const name of ["host", "model", "class"]) totals = totals.addColumn(name, "text", (column) => column.notNull());
  for (const name of COUNTS) totals = totals.addColumn(name, "bigint", (column) => column.notNull());
  await totals.addPrimaryKeyConstraint("journal_totals_key", ["hour", "host", "model", "class"] as never).execute();
  await db.schema
    .createTable("journal_mark")
    .addColumn("counted_to", "bigint", (column) => column.notNull())
    .execute();
  await db.insertInto("journal_mark").values({ counted_to: 0 }).execute();

  await db.schema
    .createTable("run_parts")
    .addColumn("part", "text", (column) => column.notNull())
    .addColumn("whole", "text", (column) => column.notNull())
    .addColumn("at", "bigint", (column) => column.notNull())
    .addColumn("task", "text")
    .addPrimaryKeyConstraint("run_parts_key", ["part", "whole"])
    .execute();
  await db.schema.createIndex("run_parts_by_whole").on("run_parts").column("whole").execute();
  await db.schema.createIndex("run_parts_by_age").on("run_parts").column("at").execute();
}
