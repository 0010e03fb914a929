import type { Store } from "../store.ts";

export async function addStatistics(db: Store): Promise<void> {
  await db.schema.alterTable("journal").addColumn("host", "text").execute();
}
