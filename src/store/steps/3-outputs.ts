import type { Store } from "../store.ts";

export async function addOutputs(db: Store): Promise<void> {
  await db.schema
    .createTable("held_outputs")
    .addColumn("item", "integer", (column) => column.primaryKey().references("review_items.id").onDelete("cascade"))
    .addColumn("run", "text", (column) => column.notNull())
    .addColumn("contract", "text", (column) => column.notNull())
    .addColumn("picked", "integer")
    .addColumn("candidates", "text", (column) => column.notNull())
    .execute();
  await db.schema.createIndex("held_by_run").on("held_outputs").column("run").execute();
  await db.schema
    .createTable("track_records")
    .addColumn("contract", "text", (column) => column.notNull())
    .addColumn("model", "text", (column) => column.notNull())
    .addColumn("times_right", "integer", (column) => column.notNull())
    .addColumn("times_wrong", "integer", (column) => column.notNull())
    .addPrimaryKeyConstraint("track_records_key", ["contract", "model"])
    .execute();
  await db.schema
    .createTable("held_actions")
    .addColumn("item", "integer", (column) => column.primaryKey().references("review_items.id").onDelete("cascade"))
    .addColumn("call", "text", (column) => column.notNull())
    .addColumn("aim", "text", (column) => column.notNull())
    .addColumn("occurrence", "text")
    .addColumn("detail", "text", (column) => column.notNull())
    .execute();
}
