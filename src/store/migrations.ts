import { type Kysely, sql } from "kysely";
import type { Tables } from "./schema.ts";
import { addRelay } from "./steps/1-relay.ts";
import { addLedger } from "./steps/2-ledger.ts";
import { addOutputs } from "./steps/3-outputs.ts";
import { addHosts } from "./steps/4-hosts.ts";
import { addStatistics } from "./steps/5-statistics.ts";
import { addNotices } from "./steps/6-notices.ts";
import { addResuming } from "./steps/7-resuming.ts";
import { inTransaction } from "./transaction.ts";
import { isShared } from "./vantage.ts";

type Migration = (db: Kysely<Tables>) => Promise<void>;

/** The format's version is the length of this list. Append to it; never edit a released step. */
const MIGRATIONS: Migration[] = [addRelay, addLedger, addOutputs, addHosts, addStatistics, addNotices, addResuming];

export const FORMAT = MIGRATIONS.length;

export async function migrate(db: Kysely<Tables>, steps: Migration[] = MIGRATIONS): Promise<void> {
  if ((await formatOf(db, steps.length)) === steps.length) return;

  // The write lock comes first, so that processes which start together migrate one at a time.
  await inTransaction(db, async (db) => {
    await db.schema.createTable("schema_version").ifNotExists().addColumn("version", "integer").execute();
    for (const step of steps.slice(await formatOf(db, steps.length))) await step(db);
    await db.deleteFrom("schema_version").execute();
    await db.insertInto("schema_version").values({ version: steps.length }).execute();
  });
}

/** 0 for an empty database. Throws for a format newer than `newest`. */
export async function formatOf(db: Kysely<Tables>, newest = FORMAT): Promise<number> {
  if (!(await hasTable(db, "schema_version"))) return 0;
  const version = (await db.selectFrom("schema_version").select("version").executeTakeFirst())?.version ?? 0;
  if (version <= newest) return version;
  throw new Error(`it has format ${version}, and this clawmend reads up to ${newest}; upgrade clawmend`);
}

export async function hasTable(db: Kysely<Tables>, name: string): Promise<boolean> {
  const query = isShared(db)
    ? sql`select 1 from pg_class where relname = ${name} and pg_table_is_visible(oid)`
    : sql`select 1 from sqlite_schema where name = ${name}`;
  return (await query.execute(db)).rows.length > 0;
}
