import { closeSync, openSync, writeSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";

export function sql(file, statements) {
  using database = new DatabaseSync(file, { timeout: 5000, defensive: false, enableForeignKeyConstraints: false });
  database.exec(`PRAGMA synchronous = OFF; ${statements}`);
}

export function rows(file, query) {
  using database = new DatabaseSync(file);
  return database.prepare(query).all().map(Object.values);
}

export function overwrite(file, position, length) {
  const descriptor = openSync(file, "r+");
  writeSync(descriptor, Buffer.alloc(length, 0xaa), 0, length, position);
  closeSync(descriptor);
}

/** Garbles the root page of a table or index. */
export function garble(file, name) {
  const [[page, size]] = rows(
    file,
    `SELECT rootpage, page_size FROM sqlite_schema, pragma_page_size WHERE name = '${name}'`,
  );
  overwrite(file, (page - 1) * size, size);
}
