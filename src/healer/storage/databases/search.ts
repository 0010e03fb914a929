import type { DatabaseSync } from "node:sqlite";
import { quoteName } from "./read.ts";
import { isVirtual, type SchemaEntry, schemaOf } from "./schema.ts";

/** Full-text tables that triggers keep as a copy of another, row for row. */
const SOURCES: Record<string, string> = {
  memory_index_chunks_fts: "memory_index_chunks",
  memory_index_paths_fts: "memory_index_sources",
};

export function searchTablesIn(schema: SchemaEntry[]): string[] {
  return schema.filter((entry) => isVirtual(entry) && /USING fts5/i.test(entry.sql ?? "")).map(({ name }) => name);
}

/** The full-text table that this is, or whose rebuild makes this afresh. Its `_content` may be the text's only copy. */
export function searchRebuilding(table: string, schema: SchemaEntry[]): string | undefined {
  return searchTablesIn(schema).find(
    (name) =>
      name === table.replace(/_(?:data|idx|docsize|config)$/, "") ||
      (table === `${name}_content` && sourceOf(name, schema)),
  );
}

/** FTS5's own `rebuild` trusts the table's copy of the text, so that is made afresh first where it can be. */
export function rebuildSearch(database: DatabaseSync, table: string): void {
  const source = sourceOf(table, schemaOf(database));
  if (source) {
    const columns = database.prepare("SELECT name FROM pragma_table_info(?, 'main')").all(table);
    const list = columns.map(({ name }) => quoteName(String(name))).join();
    database.exec(
      `DELETE FROM main.${table}_content; INSERT INTO main.${table}_content SELECT rowid, ${list} FROM main.${source}`,
    );
  }
  database.exec(`INSERT INTO main.${quoteName(table)} (${quoteName(table)}) VALUES ('rebuild')`);
}

function sourceOf(table: string, schema: SchemaEntry[]): string | undefined {
  return schema.find(({ name, tbl_name }) => name === `${table}_after_insert` && tbl_name === SOURCES[table])?.tbl_name;
}
