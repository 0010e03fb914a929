import {
  type ColumnDefinitionNode,
  type DataTypeNode,
  Kysely,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
  sql,
} from "kysely";
import type { Database } from "../location.ts";
import type { Store } from "../store.ts";
import type { Vantage } from "../vantage.ts";
import { ServerClock } from "./clock.ts";
import { type DriverOptions, PostgresDriver } from "./driver.ts";

export const STATEMENT_MS = 5000;
/** For a migration or a move, which may work through a whole table, or wait for another host's. */
export const PATIENT: DriverOptions = { lockMs: 120_000, statementMs: 120_000, durable: true };

/** As in SQLite: integers have 64 bits, and text is ordered by its bytes whatever the database's collation. */
const COLUMN_TYPES: Record<string, string> = { integer: "bigint", text: 'text collate "C"' };

class Compiler extends PostgresQueryCompiler {
  protected override visitColumnDefinition(node: ColumnDefinitionNode): void {
    const type = COLUMN_TYPES[(node.dataType as DataTypeNode).dataType];
    super.visitColumnDefinition(type ? { ...node, dataType: sql.raw(type).toOperationNode() } : node);
  }
}

/** It connects at its first query. */
export function connect(database: Database, host: string, options: DriverOptions): Store {
  const clock = new ServerClock();
  const vantage: Vantage = { host, now: () => clock.now() };
  return new Kysely({
    dialect: {
      createAdapter: () => Object.assign(new PostgresAdapter(), { vantage }),
      createDriver: () => new PostgresDriver(database, clock, options),
      createIntrospector: (db) => new PostgresIntrospector(db),
      createQueryCompiler: () => new Compiler(),
    },
  });
}
