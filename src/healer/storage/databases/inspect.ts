import type { DatabaseSync } from "node:sqlite";
import { quoteName } from "./read.ts";
import { derivedOf, type Identity, identityOf, isVirtual, type SchemaEntry, schemaOf } from "./schema.ts";
import { searchRebuilding } from "./search.ts";

export interface Verdict {
  identity?: Identity;
  damage?: Damage;
}

export interface Damage {
  /** The first thing that SQLite said. */
  problem: string;
  /** Tables whose own rows are damaged, and cannot be made again. With none, a rebuild loses nothing. */
  lost: string[];
  /** Tables whose rows are damaged, and which OpenClaw can fill again. */
  emptied: string[];
  /** Tables, full-text ones too, whose rows are sound and whose index is not. */
  reindexed: string[];
  /** The pages themselves are damaged, so writing to this file could make it worse. */
  isStructural: boolean;
  /** Its pages and indexes are sound, but rows refer to others that are gone. */
  hasOnlyOrphans?: boolean;
}

const PAGES_HEADING = "*** in database main ***";
const THROWN = "stopped: ";
const SQLITE_CORRUPT = 11;
const SQLITE_NOTADB = 26;
/** FTS5 reports a missing table of its own as a logic error. */
const UNNUMBERED_CORRUPTION = /fts5|vtable constructor|unsupported file format|^SQL logic error$/;

/** The two checks that the gateway makes at its start. It throws if the file cannot be judged, as when it is locked. */
export function inspect(database: DatabaseSync): Verdict {
  // One transaction, so that every check sees the same content.
  database.exec("BEGIN");
  const problems = problemsOf(database, "integrity_check(20)");
  const identity = identityOf(database);
  const damage = problems.length > 0 ? locate(database, problems) : orphansOf(database);
  if (!damage) return { identity };
  const isDerived = (table: string): boolean => derivedOf(identity).some(({ tables }) => tables.test(table));
  const [emptied, lost] = [damage.lost.filter(isDerived), damage.lost.filter((table) => !isDerived(table))];
  return { identity, damage: { ...damage, emptied, lost } };
}

export function isCorruption(error: unknown): boolean {
  const { errcode = 0, message } = error as Error & { errcode?: number };
  const code = errcode & 0xff;
  return code === SQLITE_CORRUPT || code === SQLITE_NOTADB || UNNUMBERED_CORRUPTION.test(message);
}

export function problemsOf(database: DatabaseSync, check: string): string[] {
  const lines: string[] = [];
  try {
    for (const row of database.prepare(`PRAGMA ${check}`).iterate())
      lines.push(...String(Object.values(row)[0]).split("\n"));
  } catch (error) {
    if (!isCorruption(error)) throw error;
    lines.push(THROWN + (error as Error).message);
  }
  return lines.filter((line) => line !== "ok");
}

/** The whole check stops at the first bad page, so each table is asked in turn. */
function locate(database: DatabaseSync, problems: string[]): Omit<Damage, "emptied"> {
  const problem = problems.find((line) => line !== PAGES_HEADING)?.replace(THROWN, "") ?? "";
  const isStructural = problems.some((line) => line === PAGES_HEADING || line.startsWith(THROWN));
  const check = (table: string): string[] => problemsOf(database, `integrity_check(${quoteName(table)})`);
  if (check("sqlite_schema").length > 0) return { problem, isStructural, lost: ["sqlite_schema"], reindexed: [] };

  const schema = schemaOf(database);
  const [lost, reindexed] = [new Set<string>(), new Set<string>()];
  for (const entry of schema.filter(({ type }) => type === "table")) {
    const search = searchRebuilding(entry.name, schema);
    const lines = search || !isVirtual(entry) ? check(entry.name) : [];
    if (lines.length === 0) continue;
    if (search || (blamesOnlyIndexes(lines, schema) && canBeRead(database, entry.name)))
      reindexed.add(search ?? entry.name);
    else lost.add(entry.name);
  }
  return { problem, isStructural, lost: [...lost], reindexed: [...reindexed] };
}

function blamesOnlyIndexes(lines: string[], schema: SchemaEntry[]): boolean {
  const indexRoots = schema.filter(({ type }) => type === "index").map(({ rootpage }) => rootpage);
  const told = lines.filter((line) => line !== PAGES_HEADING && !line.startsWith(THROWN));
  const blamesIndex = (line: string): boolean => {
    const [, root] = /^Tree (\d+) /.exec(line) ?? [];
    return root ? indexRoots.includes(Number(root)) : / index /.test(line);
  };
  return told.length > 0 && told.every(blamesIndex);
}

/** The check stops after a hundred problems, which an index alone can have. */
function canBeRead(database: DatabaseSync, table: string): boolean {
  const columns = database.prepare("SELECT name FROM pragma_table_info(?)").all(table);
  const sizes = columns.map(({ name }) => `max(length(hex(${quoteName(String(name))})))`);
  try {
    return database.prepare(`SELECT ${sizes.join()} FROM ${quoteName(table)} NOT INDEXED`).get() !== undefined;
  } catch (error) {
    if (isCorruption(error)) return false;
    throw error;
  }
}

function orphansOf(database: DatabaseSync): Omit<Damage, "emptied"> | undefined {
  const query = 'SELECT "table", parent, count(*) AS count FROM pragma_foreign_key_check GROUP BY 1, 2';
  const rows = database.prepare(query).all();
  const [first] = rows;
  if (!first) return undefined;
  const problem = `foreign_key_check: ${first.table} has ${first.count} row(s) with no parent in ${first.parent}`;
  return {
    problem,
    lost: rows.map(({ table }) => String(table)),
    reindexed: [],
    isStructural: false,
    hasOnlyOrphans: true,
  };
}
