import type { Language, Words } from "../../journal/causes.ts";
import { isOwn } from "../../store/hosts.ts";
import type { LazyStore } from "../../store/lazy-store.ts";
import type { Store } from "../../store/store.ts";
import { nowOf } from "../../store/vantage.ts";
import { tryLock } from "../../system/file-lock.ts";
import { raiseAlert } from "./alerts.ts";
import { notifyPath, readNote, writeNote } from "./files.ts";
import { withStore } from "./with-store.ts";

/** Older failures are no news. */
const FRESH_MS = 86_400_000;

/**
 * Raises one alert for each of this host's accepted outputs that did not get back to its work, since the owner has
 * most likely put the phone away. A write or a delete that fails after its approval comes back as a new item.
 */
export async function alertToFailedOutputs(home: string, lazy: LazyStore): Promise<undefined> {
  // A database that fails is told of by itself, and the next round looks again.
  await withStore(lazy, (store) => alertFrom(store, home)).catch(() => {});
}

async function alertFrom(store: Store, home: string): Promise<void> {
  const rows = await store
    .selectFrom("held_outputs")
    .innerJoin("review_items", "review_items.id", "held_outputs.item")
    .select(["item", "run", "opened_at", "language", "failure"])
    .where(isOwn(store))
    .where("progress", "=", "failed")
    .where("progress_at", ">", nowOf(store) - FRESH_MS)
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
