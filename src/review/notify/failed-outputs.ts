import { sql } from "kysely";
import type { Language, Words } from "../../journal/causes.ts";
import { isOwn } from "../../store/hosts.ts";
import type { Store } from "../../store/store.ts";
import { tryLock } from "../../system/file-lock.ts";
import { raiseAlert } from "./alerts.ts";
import { notifyPath, readNote, writeNote } from "./files.ts";

export function failedOutputs(store: Store, since: number) {
  return store.selectFrom("held_outputs").where("progress", "=", sql.lit("failed")).where("progress_at", ">", since);
}

/**
 * Raises one alert for each of this host's accepted outputs that did not get back to its work, since the owner has
 * most likely put the phone away. A write or a delete that fails after its approval comes back as a new item.
 */
export async function alertToFailedOutputs(store: Store, home: string, since: number): Promise<void> {
  const rows = await failedOutputs(store, since)
    .innerJoin("review_items", "review_items.id", "held_outputs.item")
    .select(["item", "run", "opened_at", "language", "failure"])
    .where(isOwn(store))
    .execute();
  if (rows.length === 0) return;
  const file = notifyPath(home, "failed-outputs");
  using lock = tryLock(`${file}.lock`);
  if (!lock) return;

  // An item's number changes in a move to PostgreSQL.
  const keyOf = ({ run, opened_at }: (typeof rows)[number]): string => `${run} ${opened_at}`;
  const told = readNote<string[]>(file) ?? [];
  const untold = rows.filter((row) => !told.includes(keyOf(row)));
  for (const { item, language, failure } of untold) {
    const { en, zh }: Words = JSON.parse(failure as string);
    const details = [{ en: `#${item}: ${en}`, zh: `#${item}：${zh}` }];
    raiseAlert(home, { kind: "output_failed", language: language as Language, details });
  }
  if (untold.length > 0) writeNote(file, rows.map(keyOf));
}
