import { dirname } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { Refusal, reasonOf } from "../../../system/refusal.ts";
import type { Handler } from "../../actions/handler.ts";
import { openclawCommand } from "../../commands.ts";
import { hasRoom } from "../disk/space.ts";
import { databaseAt, realPath } from "../layout.ts";
import { isInUse } from "../running.ts";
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
  if (!damage) throw new Refusal(`${file} is sound, so there is nothing to rebuild.`, `${file} 完好，无需重建。`);
  if (damage.lost.length > 0)
    throw new Refusal(
      `More than an index is damaged in ${file}, so it was left as it is.`,
      `${file} 损坏的不只是索引，未作改动。`,
    );
  if (identity?.role !== database.role)
    throw new Refusal(
      `${file} is not in OpenClaw's layout, so it was left as it is.`,
      `${file} 不是 OpenClaw 的数据库结构，未作改动。`,
    );

  const isBusy = await isInUse(patient, file);
  if (!isBusy && hasRoom(dirname(realPath(file)), bytesOf(file))) {
    const emptied = derivedOf(identity).filter(({ tables }) => damage.emptied.some((table) => tables.test(table)));
    return replaceDatabase(patient, database, keep, (draft) => rewrite(file, draft, emptied));
  }
  const stop = `\`${openclawCommand(patient.install, "gateway", "stop")}\``;
  const remedy = isBusy
    ? { en: `Run ${stop} first.`, zh: `请先运行 ${stop}。` }
    : { en: "Free enough room for a copy of it first.", zh: "请先腾出足够容纳其副本的空间。" };
  try {
    if (!canRebuildInPlace(damage)) throw new Error(damage.problem);
    await keep.database(file);
    rebuildInPlace(file, damage.reindexed);
  } catch (error) {
    throw new Refusal(
      `${file} cannot be rebuilt in place (${(error as Error).message}), and is as it was. ${remedy.en}`,
      `${file} 无法原地重建（${reasonOf(error).zh}），仍保持原样。${remedy.zh}`,
    );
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
