import type { JournalTables } from "./tables/journal.ts";
import type { LedgerTables } from "./tables/ledger.ts";
import type { NoticeTables } from "./tables/notices.ts";
import type { OutputTables } from "./tables/outputs.ts";

/** Times are milliseconds since the epoch. A `host` of null is the one host of a SQLite store. */
export interface Tables extends JournalTables, LedgerTables, NoticeTables, OutputTables {
  schema_version: { version: number };
}
