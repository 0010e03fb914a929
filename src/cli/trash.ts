import { resolve } from "node:path";
import { findHome } from "../config/home.ts";
import { physical } from "../effects/sensitive/targets/disk.ts";
import { findSlot, type KeptFile, listSlots, readEntry } from "../effects/trash/entry.ts";
import { discardEntries, restoreEntry } from "../effects/trash/recorded.ts";
import { sizeText } from "../effects/trash/size.ts";
import { outermost, summaryOf } from "../effects/trash/summary.ts";
import type { Words } from "../journal/causes.ts";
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

type Summary = ReturnType<typeof summaryOf>;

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
  print(options, entries, () => (entries.length > 0 ? entries.flatMap(summaryLines) : [say("none")]));
}

export function showTrash(id: string, options: JsonOption): void {
  const entry = readEntry(findSlot(findHome(), id));
  const summary = summaryOf(entry);
  print(options, { ...summary, files: entry.files }, () => [
    headOf(summary),
    ...indented([entry.task, `$ ${entry.call}`, ...entry.files.map(fileLine)].map((line) => oneLine(line))),
  ]);
}

export async function restoreTrash(id: string, paths: string[], options: JsonOption & { to?: string }): Promise<void> {
  const how = { to: options.to && resolve(options.to), only: paths.map((path) => physical(resolve(path))) };
  const result = await restoreEntry(findHome(), id, how, console.error);
  const { restored, unchanged, skipped } = result;
  print(options, result, () => [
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
}

export async function emptyTrash(ids: string[], options: JsonOption): Promise<void> {
  requireOwner();
  const removed = await discardEntries(findHome(), ids, console.error);
  print(options, { removed }, () => [`${say("emptied")}: ${removed.length}`]);
}

function summaryLines(summary: Summary): string[] {
  const { call, paths } = summary;
  const named = paths.slice(0, MOST_NAMED).map((path) => oneLine(path));
  const more = paths.length > MOST_NAMED ? ["…"] : [];
  return [headOf(summary), ...indented([`$ ${oneLine(call, LONGEST_CALL)}`, ...named, ...more])];
}

function fileLine({ path, type, bytes, target }: KeptFile): string {
  if (type === "file") return `${path} (${sizeText(bytes)})`;
  return type === "link" ? `${path} → ${target}` : `${path}/`;
}

function headOf({ id, at, cause, count, bytes }: Summary): string {
  const files = { en: count === 1 ? "1 file" : `${count} files`, zh: `${count} 个文件` }[localeLanguage()];
  return `${id}  ${new Date(at).toISOString()}  ${say(cause)}  ${files}, ${sizeText(bytes)}`;
}
