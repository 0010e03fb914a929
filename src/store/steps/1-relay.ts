import { addSerialKey } from "../ddl.ts";
import type { Store } from "../store.ts";

export async function addRelay(db: Store): Promise<void> {
  await addSerialKey(db.schema.createTable("journal"), db, "id")
    .addColumn("at", "bigint", (column) => column.notNull())
    .addColumn("part", "text", (column) => column.notNull())
    .addColumn("run", "text")
    .addColumn("model", "text")
    .addColumn("class", "text")
    .addColumn("action", "text", (column) => column.notNull())
    .addColumn("attempt", "integer")
    .addColumn("delay_ms", "integer")
    .addColumn("detail", "text")
    .execute();
  await db.schema.createIndex("journal_by_run").on("journal").column("run").execute();
  await db.schema
    .createTable("run_notes")
    .addColumn("key", "text", (column) => column.primaryKey())
    .addColumn("updated_at", "bigint", (column) => column.notNull())
    .addColumn("note", "text", (column) => column.notNull())
    .execute();
  await db.schema
    .createTable("model_habits")
    .addColumn("key", "text", (column) => column.primaryKey())
    .addColumn("updated_at", "bigint", (column) => column.notNull())
    .addColumn("habits", "text", (column) => column.notNull())
    .execute();
}
