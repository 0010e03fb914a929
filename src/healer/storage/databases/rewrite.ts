import { writeFileSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { pathToFileURL } from "node:url";
import { quoteName } from "./read.ts";
import { type Derived, isVirtual, type SchemaEntry, schemaOf } from "./schema.ts";
import { rebuildSearch, searchRebuilding, searchTablesIn } from "./search.ts";

const SETTINGS = ["page_size", "auto_vacuum", "user_version", "application_id"];
/** OpenClaw makes it, with the tables that hold it, when it next indexes. */
const VECTORS = /^memory_index_chunks_vec/;

/**
 * Writes every row into a new file, with every index made afresh. REINDEX and VACUUM both read the old indexes' pages,
 * and fail on bad ones.
 */
export function rewrite(file: string, to: string, emptied: Derived[]): void {
  writeFileSync(to, "", { mode: 0o600 });
  using database = new DatabaseSync(to, { enableForeignKeyConstraints: false, defensive: false });
  database.prepare("ATTACH ? AS old").run(`${pathToFileURL(file)}?mode=ro`);
  const setting = (name: string): unknown => database.prepare(`PRAGMA old.${name}`).get()?.[name];
  for (const name of SETTINGS) database.exec(`PRAGMA main.${name} = ${Number(setting(name))}`);
  const hadLog = setting("journal_mode") === "wal";

  const isEmptied = (table: string): boolean => emptied.some(({ tables }) => tables.test(table));
  const schema = schemaOf(database, "old").filter(({ tbl_name }) => !(isEmptied(tbl_name) && VECTORS.test(tbl_name)));
  const searchTables = searchTablesIn(schema);
  const isSearchPart = (table: string): boolean =>
    searchRebuilding(table.replace(/_content$/, ""), schema) !== undefined;
  const own = schema.filter(({ name, sql }) => sql && !name.startsWith("sqlite_"));
  const tables = own.filter(({ type }) => type === "table");
  const plain = tables.filter((entry) => !isVirtual(entry));
  const create = ({ sql }: SchemaEntry): unknown => database.prepare(sql as string).run();

  database.exec("BEGIN");
  tables.filter((entry) => (isVirtual(entry) ? isSearchPart(entry.name) : !isSearchPart(entry.name))).forEach(create);
  for (const entry of plain)
    if (!isEmptied(entry.name) && !searchRebuilding(entry.name, schema)) copyRows(database, entry);
  if (schemaOf(database).some(({ name }) => name === "sqlite_sequence")) {
    database.exec(
      "DELETE FROM main.sqlite_sequence; INSERT INTO main.sqlite_sequence SELECT * FROM old.sqlite_sequence",
    );
  }
  database.exec("COMMIT; DETACH old; BEGIN");
  for (const { afterwards } of emptied) if (afterwards) database.exec(afterwards);
  own.filter(({ type }) => type !== "table").forEach(create);
  for (const table of searchTables) rebuildSearch(database, table);
  // These need an extension of OpenClaw's. Their data is in plain tables, so they are only declared, as VACUUM does it.
  database.exec("PRAGMA writable_schema = ON");
  for (const { name, sql } of tables.filter((entry) => isVirtual(entry) && !isSearchPart(entry.name))) {
    database.prepare("INSERT INTO sqlite_schema VALUES ('table', ?, ?, 0, ?)").run(name, name, sql);
  }
  database.exec("COMMIT");
  if (hadLog) database.exec("PRAGMA journal_mode = WAL");
}

/** With their rowids, which other tables may refer to. */
function copyRows(database: DatabaseSync, { name }: SchemaEntry): void {
  const stored = database.prepare("SELECT name FROM pragma_table_xinfo(?, 'main') WHERE hidden = 0").all(name);
  const hasRowid = !database.prepare("SELECT wr FROM pragma_table_list(?) WHERE schema = 'main'").get(name)?.wr;
  const columns = [...(hasRowid ? ["_rowid_"] : []), ...stored.map((column) => quoteName(String(column.name)))].join();
  database.exec(
    `INSERT INTO main.${quoteName(name)} (${columns}) SELECT ${columns} FROM old.${quoteName(name)} NOT INDEXED`,
  );
}
