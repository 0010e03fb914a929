import { existsSync } from "node:fs";
import { join } from "node:path";
import { openReadOnly } from "../store/read-only.ts";
import { attempt } from "./attempt.ts";
import type { Install } from "./install.ts";

/** The database that all agents share, within the state folder. */
export const STATE_DATABASE = "state/openclaw.sqlite";

export function queryState<Row>({ stateDir }: Install, sql: string, ...values: string[]): Row[] | undefined {
  return queryFile(join(stateDir, STATE_DATABASE), sql, values);
}

/** No rows if there is no such file, and nothing if it cannot be read. */
export function queryFile<Row>(file: string, sql: string, values: string[] = []): Row[] | undefined {
  if (!existsSync(file)) return [];
  return attempt(() => {
    using database = openReadOnly(file);
    return database.prepare(sql).all(...values) as Row[];
  });
}
