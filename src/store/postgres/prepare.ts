import { sql } from "kysely";
import type { Database } from "../location.ts";
import { FORMAT, formatOf, migrate } from "../migrations.ts";
import type { Store } from "../store.ts";
import { connect, PATIENT } from "./connect.ts";

/** SQL_ASCII stores the bytes that it is given. */
const HOLDS_ANY_TEXT = ["UTF8", "SQL_ASCII"];

/** Brings the database to this version's format. If it has that already, this only reads. */
export async function prepareDatabase(store: Store, database: Database): Promise<void> {
  if ((await formatOf(store)) === FORMAT) return;
  const [server] = (await sql<{ server_encoding: string }>`show server_encoding`.execute(store)).rows;
  if (server && !HOLDS_ANY_TEXT.includes(server.server_encoding)) {
    throw new Error(`its encoding is ${server.server_encoding}, which cannot hold every text; create it as UTF8`);
  }
  await using patient = connect(database, "", PATIENT);
  await migrate(patient);
}
