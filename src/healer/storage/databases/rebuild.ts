import { dirname } from "node:path";
import { DatabaseSync } from "node:sqlite";
import type { Handler } from "../../actions/handler.ts";
import { hasRoom } from "../disk/space.ts";
import { databaseAt, realPath } from "../layout.ts";
import { isInUse } from "../running.ts";
import { stopCommand } from "../wording.ts";
import { type Damage, problemsOf } from "./inspect.ts";
import { bytesOf, quoteName } from "./read.ts";
import { replaceDatabase } from "./replace.ts";
import { rewrite } from "./rewrite.ts";
import { derivedOf, schemaOf } from "./schema.ts";
import { rebuildSearch, searchTablesIn } from "./search.ts";
import { checkDatabase } from "./verdicts.ts";

const BUSY_MS = 5000;

export const rebuildIndexes: Handler<"memory.rebuild"> = async ({ file }, patient, keep) => {
  const database = databaseAt(patient, file);
  const { identity, damage } = await checkDatabase(file);
  if (!damage) throw new Error(`${file} is sound, so there is nothing to rebuild.`);
  if (damage.lost.length > 0) throw new Error(`More than an index is damaged in ${file}, so it was left as it is.`);
  if (identity?.role !== database.role)
    throw new Error(`${file} is not in OpenClaw's layout, so it was left as it is.`);

  const isBusy = await isInUse(patient, file);
  if (!isBusy && hasRoom(dirname(realPath(file)), bytesOf(file))) {
    const emptied = derivedOf(identity).filter(({ tables }) => damage.emptied.some((table) => tables.test(table)));
    return replaceDatabase(patient, database, keep, (draft) => rewrite(file, draft, emptied));
  }
  const remedy = isBusy ? `Run \`${stopCommand(patient.install)}\` first.` : "Free enough room for a copy of it first.";
  try {
    if (!canRebuildInPlace(damage)) throw new Error(damage.problem);
    rebuildInPlace(file, damage.reindexed);
  } catch (error) {
    throw new Error(`${file} cannot be rebuilt in place (${(error as Error).message}), and is as it was. ${remedy}`);
  }
};

export function canRebuildInPlace({ isStructural, emptied }: Damage): boolean {
  return !isStructural && emptied.length === 0;
}

/** One transaction, as any other writer beside the gateway would make. Closing without a commit takes it all back. */
function rebuildInPlace(file: string, tables: string[]): void {
  using database = new DatabaseSync(file, { timeout: BUSY_MS, defensive: false });
  database.exec("BEGIN IMMEDIATE");
  const searchTables = searchTablesIn(schemaOf(database));
  for (const table of tables) {
    if (searchTables.includes(table)) rebuildSearch(database, table);
    else database.exec(`REINDEX ${quoteName(table)}`);
    const [problem] = problemsOf(database, `integrity_check(${quoteName(table)})`);
    if (problem) throw new Error(problem);
  }
  database.exec("COMMIT");
}
