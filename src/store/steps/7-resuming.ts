import type { Store } from "../store.ts";

export async function addResuming(db: Store): Promise<void> {
  await db.schema.alterTable("held_outputs").addColumn("edited", "text").execute();
}
