import type { Store } from "../store.ts";

export async function addNotices(db: Store): Promise<void> {
  await db.schema
    .createTable("notice_channels")
    .addColumn("id", "text", (column) => column.primaryKey())
    .addColumn("not_before", "bigint", (column) => column.notNull())
    .addColumn("sent_at", "bigint", (column) => column.notNull())
    .addColumn("gap_ms", "integer", (column) => column.notNull())
    .execute();
  await db.schema
    .createTable("notices")
    .addColumn("item", "integer", (column) => column.notNull().references("review_items.id").onDelete("cascade"))
    .addColumn("channel", "text", (column) => column.notNull())
    .addColumn("unsent_in", "text")
    .addPrimaryKeyConstraint("notices_key", ["item", "channel"])
    .execute();
}
