import type { CreateTableBuilder } from "kysely";
import type { Store } from "./store.ts";
import { isShared } from "./vantage.ts";

/** A primary key that counts up. Only with `neverReused` does SQLite skip the ids of deleted rows, as PostgreSQL does. */
export function addSerialKey<Table extends string, Column extends string, Name extends string>(
  table: CreateTableBuilder<Table, Column>,
  db: Store,
  name: Name,
  { neverReused = false } = {},
): CreateTableBuilder<Table, Column | Name> {
  return table.addColumn(name, "integer", (column) => {
    if (isShared(db)) return column.generatedByDefaultAsIdentity().primaryKey();
    return neverReused ? column.primaryKey().autoIncrement() : column.primaryKey();
  });
}
