import type { Store } from "../store.ts";

export async function addHosts(db: Store): Promise<void> {
  await db.schema.alterTable("review_items").addColumn("host", "text").execute();
}
