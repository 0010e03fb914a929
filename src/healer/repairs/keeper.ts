import { chmodSync, constants, copyFileSync, existsSync, mkdirSync, renameSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import type { Words } from "../../journal/causes.ts";
import type { Keeper } from "../actions/handler.ts";
import { MB } from "../storage/wording.ts";
import { copyLiveDatabase, copyLog, packTail, saveTail } from "./large-copies.ts";
import { folderOf, hasNoCopy, type Kept, type RepairRecord, saveIfRoom, saveRecord } from "./records.ts";

/** Above this a file is no config, and is neither compared nor merged. */
const LARGEST_TEXT = 8 * 1024 * 1024;

/** Disposing of it saves the copies for which only the repair has made room. */
export function createKeeper(home: string, record: RepairRecord): Keeper & AsyncDisposable {
  const postponed: (() => Promise<unknown>)[] = [];
  const folder = folderOf(home, record.id);
  const has = (is: Kept["is"], file: string): boolean => record.kept.some((one) => one.is === is && one.file === file);

  function note(kept: Kept): void {
    saveRecord(home, { ...record, kept: [...record.kept, kept] });
    record.kept.push(kept);
  }

  /** Freeing a full disk must not need room on it. */
  function noteIfRoom(kept: Kept): void {
    record.kept.push(kept);
    saveIfRoom(home, record);
  }

  const nextCopy = (file: string): string => join(folder, `${record.kept.length}-${basename(file)}`);

  return {
    copy(file) {
      if (has("content", file)) return;
      note({
        is: "content",
        file,
        copy: existsSync(file) ? copyInto(folder, file, `${record.kept.length}-before`) : undefined,
      });
    },
    mode(file) {
      if (!has("mode", file)) note({ is: "mode", file, mode: statSync(file).mode & 0o7777 });
    },
    setAside(file) {
      const as = `${file}.aside-${record.id}`;
      note({ is: "aside", file, as });
      renameSync(file, as);
      return as;
    },
    async database(file) {
      noteIfRoom({ is: "database", file, copy: await copyLiveDatabase(file, nextCopy(file)) });
    },
    async archive(file) {
      const wanted = `${nextCopy(file)}.gz`;
      const kept: Kept = { is: "archive", file, copy: await copyLog(file, wanted) };
      noteIfRoom(kept);
      const tail = kept.copy ? undefined : packTail(file);
      if (tail)
        postponed.push(async () =>
          Object.assign(kept, { copy: await saveTail(tail, wanted), tailBytes: tail.tailBytes }),
        );
    },
    async [Symbol.asyncDispose]() {
      for (const save of postponed) await save();
    },
  };
}

/** What `undo` could not bring back. */
export function shortfallsOf({ kept }: RepairRecord): Words[] {
  return kept.flatMap((one): Words[] => {
    const { file } = one;
    if (hasNoCopy(one)) {
      return [
        {
          en: `No disk had room for a copy of ${file}, so this cannot be undone.`,
          zh: `磁盘空间不足，未保留 ${file} 的副本，因此无法撤销。`,
        },
      ];
    }
    if (one.is !== "archive" || !one.tailBytes) return [];
    const size = `${one.tailBytes / MB} MB`;
    return [
      {
        en: `There was room for a copy of only the last ${size} of ${file}.`,
        zh: `磁盘空间不足，只保留了 ${file} 最后 ${size} 的副本。`,
      },
    ];
  });
}

/** Notes how the repair left each file, so that `undo` can tell later edits from it. */
export function noteAftermath(home: string, record: RepairRecord): void {
  for (const [at, kept] of record.kept.entries()) {
    if (kept.is === "database") kept.stamp = stampOf(kept.file);
    if (kept.is !== "content" || !existsSync(kept.file)) continue;
    kept.stamp = stampOf(kept.file);
    const isText = !kept.file.includes(".sqlite") && statSync(kept.file).size <= LARGEST_TEXT;
    if (isText) kept.after = copyInto(folderOf(home, record.id), kept.file, `${at}-after`);
  }
}

export function stampOf(file: string): string {
  const { size, mtimeMs } = statSync(file);
  return `${size} ${mtimeMs}`;
}

function copyInto(folder: string, file: string, prefix: string): string {
  const name = `${prefix}-${basename(file)}`;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  copyFileSync(file, join(folder, name), constants.COPYFILE_FICLONE);
  chmodSync(join(folder, name), 0o600);
  return name;
}
