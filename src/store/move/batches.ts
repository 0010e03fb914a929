import { sql } from "kysely";
import type { Store } from "../store.ts";

/** A row may hold a megabyte of output; a journal's is small. */
const ROWS = { journal: 1000, other: 100 };

/** All of a SQLite table, in the order in which it was written. */
export async function* batchesOf<Row>(file: Store, table: string, columns = "*"): AsyncGenerator<Row[]> {
  const limit = table === "journal" ? ROWS.journal : ROWS.other;
  for (let after = Number.MIN_SAFE_INTEGER; ; ) {
    const query = sql<Row & { _position: number }>`select rowid as _position, ${sql.raw(columns)}
      from ${sql.id(table)} where rowid > ${after} order by rowid limit ${limit}`;
    const { rows } = await query.execute(file);
    const last = rows.at(-1);
    if (!last) return;
    after = last._position;
    yield rows.map(({ _position, ...row }) => row as Row);
  }
}
