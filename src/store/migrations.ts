import type { Kysely } from "kysely";
import type { Tables } from "./schema.ts";
import { inTransaction } from "./transaction.ts";

type Migration = (db: Kysely<Tables>) => Promise<void>;

/** The format's version is the length of this list. Append to it; never edit a released step. */
const MIGRATIONS: Migration[] = [
  async (db) => {
    await db.schema
      .createTable("journal")
      .addColumn("id", "integer", (column) => column.primaryKey())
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
  },
  async (db) => {
    await db.schema
      .createTable("operations")
      .addColumn("seq", "integer", (column) => column.primaryKey())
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
    await db.schema
      .createTable("review_items")
      .addColumn("id", "integer", (column) => column.primaryKey().autoIncrement())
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
  },
  async (db) => {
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
  },
];

export async function migrate(db: Kysely<Tables>, steps: Migration[] = MIGRATIONS): Promise<void> {
  await db.schema.createTable("schema_version").ifNotExists().addColumn("version", "integer").execute();
  if ((await versionOf(db)) === steps.length) return;

  // The write lock comes first, so that processes which start together migrate one at a time.
  await inTransaction(db, async (db) => {
    const version = await versionOf(db);
    if (version > steps.length) {
      throw new Error(`it has format ${version}, and this clawmend reads up to ${steps.length}; upgrade clawmend`);
    }
    for (const step of steps.slice(version)) await step(db);
    await db.deleteFrom("schema_version").execute();
    await db.insertInto("schema_version").values({ version: steps.length }).execute();
  });
}

async function versionOf(db: Kysely<Tables>): Promise<number> {
  return (await db.selectFrom("schema_version").select("version").executeTakeFirst())?.version ?? 0;
}
