import type { Kysely } from "kysely";
import type { Tables } from "./schema.ts";
import { addRelay } from "./steps/1-relay.ts";
import { addLedger } from "./steps/2-ledger.ts";
import { addOutputs } from "./steps/3-outputs.ts";
import { addHosts } from "./steps/4-hosts.ts";
import { addStatistics } from "./steps/5-statistics.ts";
import { addNotices } from "./steps/6-notices.ts";
import { addResuming } from "./steps/7-resuming.ts";
import { inTransaction } from "./transaction.ts";

type Migration = (db: Kysely<Tables>) => Promise<void>;

/** The format's version is the length of this list. Append to it; never edit a released step. */
const MIGRATIONS: Migration[] = [addRelay, addLedger, addOutputs, addHosts, addStatistics, addNotices, addResuming];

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
