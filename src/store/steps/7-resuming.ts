import type { Store } from "../store.ts";

export async function addResuming(db: Store): Promise<void> {
  for (const column of ["edited", "source", "way_back", "awaits", "progress", "failure"]) {
    await db.schema.alterTable("held_outputs").addColumn(column, "text").execute();
  }
  await db.schema.alterTable("held_outputs").addColumn("progress_at", "bigint").execute();
  await db.schema.createIndex("held_by_progress").on("held_outputs").columns(["progress", "awaits"]).execute();
}
