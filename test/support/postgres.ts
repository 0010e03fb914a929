import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { sql } from "kysely";
import { freshName, postgresProgram, query } from "./postgres-server.ts";

export { PASSWORD, query, startPostgres } from "./postgres-server.ts";

/** Whether this is the run of the suites on PostgreSQL. */
export const ON_POSTGRES = process.env.CLAWMEND_TEST_STORE === "postgres";

/** A schema is as separate as a database, and costs a hundredth as much. */
function freshSchema() {
  const server = process.env.CLAWMEND_TEST_SERVER;
  if (!server) throw new Error("This run has no PostgreSQL. Its global set-up starts one.");
  const name = freshName();
  return { server, create: `create schema ${name}`, url: `${server}?options=-c%20search_path%3D${name}` };
}

/** The URL of an empty store on the run's one server, which no test may stop. */
export async function sharedDatabase() {
  const { server, create, url } = freshSchema();
  await query(server, create);
  return url;
}

/** In the run on PostgreSQL, gives a new home a store of its own there. */
export function onThisRunsDatabase(home) {
  if (!ON_POSTGRES) return home;
  const { server, create, url } = freshSchema();
  execFileSync(postgresProgram("psql"), ["--no-psqlrc", "--quiet", "--command", create, server]);
  writeFileSync(join(home, "database.url"), url, { mode: 0o600 });
  return home;
}

/** Makes one kind of write, such as "update on operations", fail. Returns the statement that mends it. */
export async function fillDisk(store, write) {
  const run = (text) => sql.raw(text).execute(store);
  if (!ON_POSTGRES) {
    await run(`create trigger filled before ${write} begin select raise(abort, 'disk is full'); end`);
    return "drop trigger filled";
  }
  await run(`create function refuse() returns trigger language plpgsql as $$ begin raise 'disk is full'; end $$`);
  await run(`create trigger filled before ${write} execute function refuse()`);
  return "drop function refuse cascade";
}
