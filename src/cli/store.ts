import { sql } from "kysely";
import { findHome } from "../config/home.ts";
import { UsageError } from "../config/usage-error.ts";
import { requireOwner } from "../review/decider.ts";
import { readHosts } from "../store/hosts.ts";
import {
  type Database,
  findDatabase,
  rememberedDatabase,
  storePath,
  URL_VARIABLE,
  urlPath,
} from "../store/location.ts";
import { formatOf } from "../store/migrations.ts";
import { type Moved, moveStore } from "../store/move/move.ts";
import { hasStore, openStore, type Store } from "../store/store.ts";
import { hostOf, isShared, nowOf } from "../store/vantage.ts";
import { indented, type JsonOption, print } from "./print.ts";

const COUNTED = { operations: "operations", review_items: "review items", journal: "journal events" } as const;
const MOST_LISTED = 20;

interface Contents {
  format: number;
  rows: Record<string, number>;
  shared?: { host: string | null; hosts: string[]; server: string; clockAheadMs: number };
}

export async function showStore(options: JsonOption): Promise<void> {
  const home = findHome();
  const database = findDatabase(home);
  const place = {
    kind: database ? "postgresql" : "sqlite",
    location: database?.name ?? storePath(home),
    source: database?.source,
    warning: database && warningOf(home, database),
  };
  let contents: Contents | undefined;
  let error: string | undefined;
  try {
    await using store = hasStore(home) ? await openStore(home) : undefined;
    contents = store && (await contentsOf(store));
  } catch (failure) {
    error = (failure as Error).message;
    process.exitCode = 1;
  }
  const { shared, ...counts } = contents ?? {};
  print(options, { ...place, ok: !error, error, ...counts, ...shared }, () => [
    database ? `PostgreSQL: ${database.name}, from ${database.source}` : `SQLite: ${place.location}`,
    ...indented(contents ? contentLines(contents) : [error ?? "Nothing has been recorded yet."]),
    ...(place.warning ? [place.warning] : []),
  ]);
}

function warningOf(home: string, database: Database): string | undefined {
  const remembered = rememberedDatabase(home);
  if (remembered?.name === database.name) return undefined;
  return `Processes without ${URL_VARIABLE}, such as the services, use ${remembered?.name ?? "SQLite"}. Run \`clawmend store move\` to give them this database.`;
}

async function contentsOf(store: Store): Promise<Contents> {
  const rows: Record<string, number> = {};
  for (const table of Object.keys(COUNTED) as (keyof typeof COUNTED)[]) {
    rows[table] = (
      await store.selectFrom(table).select(store.fn.countAll<number>().as("n")).executeTakeFirstOrThrow()
    ).n;
  }
  const format = await formatOf(store);
  if (!isShared(store)) return { format, rows };
  const [{ server_version: server = "" } = {}] = (await sql<Record<string, string>>`show server_version`.execute(store))
    .rows;
  const hosts = (await readHosts(store)).map(({ name }) => name);
  return { format, rows, shared: { host: hostOf(store), hosts, server, clockAheadMs: nowOf(store) - Date.now() } };
}

function contentLines({ format, rows, shared }: Contents): string[] {
  const holds = `Format ${format}; ${countsOf(rows)}.`;
  if (!shared) return [holds];
  const { server, host, hosts, clockAheadMs } = shared;
  return [
    holds,
    `Server ${server}; its clock is ${Math.abs(clockAheadMs)} ms ${clockAheadMs < 0 ? "behind" : "ahead of"} this host's.`,
    `This host's id is ${host}. Hosts heard from: ${hosts.join(", ") || "none yet"}.`,
  ];
}

function countsOf(rows: Record<string, number>): string {
  return Object.entries(COUNTED)
    .map(([table, words]) => `${words}: ${rows[table]}`)
    .join(", ");
}

export async function moveToPostgres(options: JsonOption): Promise<void> {
  requireOwner("move the store");
  const home = findHome();
  const database = findDatabase(home);
  if (!database)
    throw new UsageError(`Set ${URL_VARIABLE} to the database, as postgres://user:password@host/database.`);
  const moved = await moveStore(home, database);
  print(options, { ...moved, from: storePath(home), to: database.name }, () => [
    ...movedLines(moved, storePath(home), database.name),
    `Every process of this home now uses it. Its URL is in ${urlPath(home)}.`,
  ]);
}

function movedLines(moved: Moved, from: string, to: string): string[] {
  if (moved.outcome !== "moved") {
    return [moved.outcome === "no_file" ? `There is nothing to move. ${to} is ready.` : `${from} is in ${to} already.`];
  }
  const { rows, renumbered, overlaps } = moved;
  return [
    `Moved to ${to}: ${countsOf(rows)}. ${from} is kept, and takes no more writes.`,
    ...listed(
      "These open review items have new numbers. Do not answer a message that has the old one:",
      renumbered.map(({ from, to }) => `${from} is now ${to}`),
    ),
    ...listed(
      "Both stores had a record of these writes:",
      overlaps.map((both) => `${both.id}: ${both.here} here, ${both.there} there; it is now ${both[both.kept]}`),
    ),
  ];
}

function listed(heading: string, lines: string[]): string[] {
  const more = lines.length > MOST_LISTED ? [`and ${lines.length - MOST_LISTED} more`] : [];
  return lines.length > 0 ? [heading, ...indented([...lines.slice(0, MOST_LISTED), ...more])] : [];
}
