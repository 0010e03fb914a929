import {
  chmodSync,
  constants,
  copyFileSync,
  createReadStream,
  createWriteStream,
  existsSync,
  mkdirSync,
  renameSync,
  rmSync,
  statfsSync,
  statSync,
} from "node:fs";
import { basename, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import type { Keeper } from "../actions/handler.ts";
import { folderOf, type Kept, type RepairRecord, saveRecord } from "./records.ts";

/** Above this a file is no config, and is neither compared nor merged. */
const LARGEST_TEXT = 8 * 1024 * 1024;
const SPARE_BYTES = 200 * 1024 * 1024;

export function createKeeper(home: string, record: RepairRecord): Keeper {
  const folder = folderOf(home, record.id);
  const has = (is: Kept["is"], file: string): boolean => record.kept.some((one) => one.is === is && one.file === file);

  function note(kept: Kept): void {
    saveRecord(home, { ...record, kept: [...record.kept, kept] });
    record.kept.push(kept);
  }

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
    async archive(file) {
      const copy = `${record.kept.length}-${basename(file)}.gz`;
      try {
        mkdirSync(folder, { recursive: true, mode: 0o700 });
        const { bavail, bsize } = statfsSync(folder);
        if (bavail * bsize < statSync(file).size + SPARE_BYTES) throw new Error("no room");
        const output = createWriteStream(join(folder, copy), { mode: 0o600 });
        await pipeline(createReadStream(file, { highWaterMark: 1 << 20 }), createGzip({ level: 1 }), output);
        note({ is: "archive", file, copy });
      } catch {
        // Freeing a full disk must not need room on it.
        rmSync(join(folder, copy), { force: true });
        record.kept.push({ is: "archive", file });
      }
    },
  };
}

/** Notes how the repair left each file, so that `undo` can tell later edits from it. */
export function noteAftermath(home: string, record: RepairRecord): void {
  for (const [at, kept] of record.kept.entries()) {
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
