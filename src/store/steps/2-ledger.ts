import { addSerialKey } from "../ddl.ts";
import type { Store } from "../store.ts";

export async function addLedger(db: Store): Promise<void> {
  await addSerialKey(db.schema.createTable("operations"), db, "seq")
    .addColumn("id", "text", (column) => column.notNull().unique())
    .addColumn("scope", "text", (column) => column.notNull())
    .addColumn("task", "text", (column) => column.notNull())
    .addColumn("intent", "text", (column) => column.notNull())
    .addColumn("target", "text", (column) => column.notNull())
    .addColumn("payload_hash", "text", (column) => column.notNull())
    .addColumn("state", "text", (column) => column.notNull())
    .addColumn("host", "text", (column) => column.notNull())
    .addColumn("due_at", "bigint")
    .addColumn("detail", "text", (column) => column.notNull())
    .addColumn("result", "text")
    .execute();
  await db.schema.createIndex("operations_by_state").on("operations").columns(["state", "due_at"]).execute();
  await db.schema
    .createTable("occurrences")
    .addColumn("id", "text", (column) => column.primaryKey())
    .addColumn("job", "text", (column) => column.notNull())
    .addColumn("run_wanted_at", "bigint")
    .addColumn("wanted_for", "text")
    .execute();
  await db.schema.createIndex("occurrences_wanted").on("occurrences").column("run_wanted_at").execute();
  await addSerialKey(db.schema.createTable("review_items"), db, "id", { neverReused: true })
    .addColumn("question", "text", (column) => column.notNull())
    .addColumn("subject", "text", (column) => column.notNull())
    .addColumn("evidence", "text", (column) => column.notNull())
    .addColumn("language", "text", (column) => column.notNull())
    .addColumn("status", "text", (column) => column.notNull())
    .addColumn("opened_at", "bigint", (column) => column.notNull())
    .addColumn("tell_at", "bigint")
    .addColumn("closed_at", "bigint")
    .addColumn("closed_by", "text")
    .addColumn("acted_at", "bigint")
    .execute();
  await db.schema.createIndex("review_by_status").on("review_items").columns(["status", "acted_at"]).execute();
  // `status` reads the relay's events from among the ledger's, whose commits do not pay for a partial index.
  await db.schema.createIndex("journal_of_relay").on("journal").column("part").where("part", "=", "relay").execute();
}
