import type { DatabaseSync, SQLInputValue, StatementSync } from "node:sqlite";
import {
  type DatabaseConnection,
  type Dialect,
  type SqliteDatabase,
  SqliteDialect,
  type SqliteStatement,
} from "kysely";
import { whenUnlocked } from "./transaction.ts";

const MOST_STATEMENTS = 200;

/**
 * Kysely over `node:sqlite`. A statement waits `busyMs` for a lock, but not inside SQLite: that would block the thread,
 * and with it every turn and any other connection of this process that holds the lock.
 */
export function sqliteDialect(database: DatabaseSync, busyMs: number): Dialect {
  async function onCreateConnection(connection: DatabaseConnection): Promise<void> {
    const execute = connection.executeQuery.bind(connection);
    connection.executeQuery = (query) => whenUnlocked(() => execute(query), busyMs);
  }
  return new SqliteDialect({ database: withStatementCache(database), onCreateConnection });
}

function withStatementCache(database: DatabaseSync): SqliteDatabase {
  const prepared = new Map<string, SqliteStatement>();
  return {
    close: () => database.close(),
    prepare(query) {
      if (prepared.size >= MOST_STATEMENTS) prepared.clear();
      const statement = prepared.get(query) ?? statementOf(database.prepare(query));
      prepared.set(query, statement);
      return statement;
    },
  };
}

function statementOf(statement: StatementSync): SqliteStatement {
  return {
    reader: statement.columns().length > 0,
    all: (values) => statement.all(...(values as SQLInputValue[])),
    run: (values) => statement.run(...(values as SQLInputValue[])),
    iterate: (values) => statement.iterate(...(values as SQLInputValue[])),
  };
}
