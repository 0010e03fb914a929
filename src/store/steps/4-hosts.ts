import { sql } from "kysely";
import type { Store } from "../store.ts";

export async function addHosts(db: Store): Promise<void> {
  await db.schema
    .createTable("hosts")
    .addColumn("id", "text", (column) => column.notNull())
    .addColumn("boot", "text", (column) => column.notNull())
    .addColumn("name", "text", (column) => column.notNull())
    .addColumn("seen_at", "bigint", (column) => column.notNull())
    .addPrimaryKeyConstraint("hosts_key", ["id", "boot"])
    .execute();
  await db.schema.alterTable("occurrences").addColumn("host", "text").execute();
  await db.schema.alterTable("review_items").addColumn("host", "text").execute();
  await db.schema.alterTable("review_items").addColumn("teller", "text").execute();
  await db.schema.alterTable("review_items").addColumn("teller_since", "bigint").execute();
  await keyByHost(db, "run_notes", "note", ["boot"]);
  await keyByHost(db, "model_habits", "habits", []);
}

/** SQLite cannot change a primary key, so the table is made anew. */
async function keyByHost(db: Store, table: string, value: string, alsoBy: string[]): Promise<void> {
  const draft = `${table}_by_host`;
  let created = db.schema
    .createTable(draft)
    .addColumn("key", "text", (column) => column.notNull())
    .addColumn("updated_at", "bigint", (column) => column.notNull())
    .addColumn(value, "text", (column) => column.notNull())
    .addColumn("host", "text");
  for (const name of alsoBy) created = created.addColumn(name, "text", (column) => column.notNull().defaultTo(""));
  await created.execute();
  const kept = sql.join(["key", "updated_at", value].map((name) => sql.ref(name)));
  await sql`insert into ${sql.table(draft)} (${kept}) select ${kept} from ${sql.table(table)}`.execute(db);
  await db.schema.dropTable(table).execute();
  await db.schema.alterTable(draft).renameTo(table).execute();
  const key = sql.raw(["key", ...alsoBy, "coalesce(host, '')"].join(", "));
  await sql`create unique index ${sql.id(`${table}_key`)} on ${sql.table(table)} (${key})`.execute(db);
}
