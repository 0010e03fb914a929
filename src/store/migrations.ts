import { type Kysely, sql } from "kysely";
import type { Tables } from "./schema.ts";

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
];

export async function migrate(db: Kysely<Tables>, steps: Migration[] = MIGRATIONS): Promise<void> {
  await db.schema.createTable("schema_version").ifNotExists().addColumn("version", "integer").execute();
  if ((await versionOf(db)) === steps.length) return;

  // The write lock comes first, so that processes which start together migrate one at a time.
  await sql`begin immediate`.execute(db);
  try {
    const version = await versionOf(db);
    if (version > steps.length) {
      throw new Error(`it has format ${version}, and this clawmend reads up to ${steps.length}; upgrade clawmend`);
    }
    for (const step of steps.slice(version)) await step(db);
    await db.deleteFrom("schema_version").execute();
    await db.insertInto("schema_version").values({ version: steps.length }).execute();
    await sql`commit`.execute(db);
  } catch (error) {
    await sql`rollback`.execute(db);
    throw error;
  }
}

async function versionOf(db: Kysely<Tables>): Promise<number> {
  return (await db.selectFrom("schema_version").select("version").executeTakeFirst())?.version ?? 0;
}
