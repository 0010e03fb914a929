import { dirname, resolve } from "node:path";
import { findHome } from "../config/home.ts";
import { atomically, openLedger } from "../effects/ledger.ts";
import { physical } from "../effects/sensitive/targets/disk.ts";
import { type Entry, findSlot, listSlots, readEntry } from "../effects/trash/entry.ts";
import { discard } from "../effects/trash/prune.ts";
import { restore } from "../effects/trash/restore.ts";
import { sizeText } from "../effects/trash/size.ts";
import type { Words } from "../journal/causes.ts";
import type { GuardEvent } from "../journal/event.ts";
import { writeEvent } from "../journal/journal.ts";
import { oneLine } from "../journal/one-line.ts";
import { requireOwner } from "../review/decider.ts";
import { indented, type JsonOption, localeLanguage, print } from "./print.ts";

const MOST_NAMED = 3;
const LONGEST_CALL = 160;

const WORDS = {
  none: { en: "The trash is empty.", zh: "回收站是空的。" },
  delete: { en: "deleted", zh: "已删除" },
  overwrite: { en: "overwritten", zh: "已覆盖" },
  restored: { en: "Restored", zh: "已恢复" },
  unchanged: { en: "Already there", zh: "原本就在" },
  skipped: { en: "Not restored", zh: "未恢复" },
  elsewhere: {
    en: "Nothing was replaced. To get these too, pass --to DIR.",
    zh: "未覆盖任何文件。如需取回这些文件，请加上 --to 目录。",
  },
  emptied: { en: "Entries removed for good", zh: "已永久删除的条目" },
} satisfies Record<string, Words>;

const say = (key: keyof typeof WORDS): string => WORDS[key][localeLanguage()];

export function listTrash(options: JsonOption & { limit: number }): void {
  const entries = listSlots(findHome())
    .reverse()
    .slice(0, options.limit)
    .flatMap((slot) => {
      try {
        return summaryOf(readEntry(slot));
      } catch (error) {
        console.error(oneLine((error as Error).message));
        return [];
      }
    });
  print(options, entries, () =>
    entries.length === 0
      ? [say("none")]
      : entries.flatMap((entry) => {
          const named = entry.paths.slice(0, MOST_NAMED).map((path) => oneLine(path));
          return [
            headOf(entry),
            ...indented([
              `$ ${oneLine(entry.call, LONGEST_CALL)}`,
              ...named,
              ...(entry.paths.length > MOST_NAMED ? ["…"] : []),
            ]),
          ];
        }),
  );
}

export function showTrash(id: string, options: JsonOption): void {
  const entry = readEntry(findSlot(findHome(), id));
  const summary = summaryOf(entry);
  print(options, { ...summary, files: entry.files }, () => [
    headOf(summary),
    ...indented([
      oneLine(entry.task),
      `$ ${oneLine(entry.call)}`,
      ...entry.files.map(({ path, type, bytes, target }) =>
        oneLine(
          type === "file" ? `${path} (${sizeText(bytes)})` : type === "link" ? `${path} → ${target}` : `${path}/`,
        ),
      ),
    ]),
  ]);
}

export async function restoreTrash(id: string, paths: string[], options: JsonOption & { to?: string }): Promise<void> {
  const slot = findSlot(findHome(), id);
  const result = restore(slot, {
    to: options.to && resolve(options.to),
    only: paths.map((path) => physical(resolve(path))),
  });
  const { restored, unchanged, skipped } = result;
  print(options, { id: slot.id, ...result }, () => [
    `${say("restored")}: ${restored.length}`,
    ...indented(outermost(restored).map((path) => oneLine(path))),
    ...(unchanged.length > 0 ? [`${say("unchanged")}: ${unchanged.length}`] : []),
    ...(skipped.length > 0
      ? [
          `${say("skipped")}: ${skipped.length}`,
          ...indented(skipped.map(({ path, reason }) => oneLine(`${path}: ${reason}`))),
          say("elsewhere"),
        ]
      : []),
  ]);
  if (skipped.length > 0) process.exitCode = 1;
  await journal([slot.id], "restore", { files: restored.length });
}

export async function emptyTrash(ids: string[], options: JsonOption): Promise<void> {
  requireOwner();
  const home = findHome();
  const slots = ids.length > 0 ? ids.map((id) => findSlot(home, id)) : listSlots(home);
  for (const slot of slots) await discard(home, slot);
  const removed = slots.map(({ id }) => id);
  print(options, { removed }, () => [`${say("emptied")}: ${removed.length}`]);
  if (removed.length > 0) await journal(removed, "discard", {});
}

function summaryOf({ id, at, cause, task, call, files }: Entry) {
  const kept = files.filter(({ type }) => type !== "folder");
  const bytes = kept.reduce((sum, file) => sum + file.bytes, 0);
  return { id, at, cause, task, call, paths: outermost(files.map(({ path }) => path)), count: kept.length, bytes };
}

function headOf({ id, at, cause, count, bytes }: ReturnType<typeof summaryOf>): string {
  const files = { en: count === 1 ? "1 file" : `${count} files`, zh: `${count} 个文件` }[localeLanguage()];
  return `${id}  ${new Date(at).toISOString()}  ${say(cause)}  ${files}, ${sizeText(bytes)}`;
}

function outermost(paths: readonly string[]): string[] {
  const all = new Set(paths);
  return paths.filter((path) => !all.has(dirname(path)));
}

/** The trash needs no database, so a broken one only costs the line. */
async function journal(
  ids: readonly string[],
  action: GuardEvent["action"],
  detail: GuardEvent["detail"],
): Promise<void> {
  try {
    await using ledger = await openLedger(findHome());
    await atomically(ledger, async ({ store, now }) => {
      for (const run of ids)
        await writeEvent(store, { at: now(), part: "guard", run, class: "delete", action, detail });
    });
  } catch (error) {
    console.error(`The journal cannot be written: ${oneLine((error as Error).message)}`);
  }
}
