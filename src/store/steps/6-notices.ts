import type { Store } from "../store.ts";

export async function addNotices(db: Store): Promise<void> {
  await db.schema
    .createTable("notice_channels")
    .addColumn("id", "text", (column) => column.primaryKey())
    .execute();
}
