import {
  chmodSync,
  copyFileSync,
  createReadStream,
  createWriteStream,
  existsSync,
  readFileSync,
  renameSync,
} from "node:fs";
import { basename, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { Refusal } from "../../system/refusal.ts";
import { writeWhole } from "../../system/write-whole.ts";
import { stampOf } from "./keeper.ts";
import { merge } from "./merge.ts";
import { folderOf, hasNoCopy, type Kept, type RepairRecord } from "./records.ts";

type Step = () => Promise<void> | void;
type Content = Extract<Kept, { is: "content" | "database" }>;

/**
 * Takes a repair's changes back, and loses nothing that has come since: a later edit is merged, and a file that took
 * another's place is set aside in turn. If that cannot be done, it throws before it changes anything.
 * Returns the files of which there was no room for a copy.
 */
export async function putBack(home: string, record: RepairRecord): Promise<string[]> {
  const inFolder = (name: string): string => {
    const copy = resolve(folderOf(home, record.id), name);
    if (existsSync(copy)) return copy;
    const original = basename(name).replace(/^(clawmend-.*?\.)?\d+-(before-|after-)?/, "");
    throw new Refusal(`its copy of ${original} has been pruned`, `${original} 的副本已被清理`);
  };
  const makeWay = (file: string): void => {
    if (existsSync(file)) renameSync(file, `${file}.undone-${record.id}`);
  };
  const steps = record.kept.toReversed().map((kept): Step => {
    switch (kept.is) {
      case "content":
        return kept.copy
          ? restoring(kept, inFolder(kept.copy), kept.after && inFolder(kept.after))
          : () => makeWay(kept.file);
      case "database":
        // A failed rebuild has rolled itself back, and the gateway may have the file open.
        return kept.copy && record.state !== "applying" ? restoring(kept, inFolder(kept.copy), undefined) : () => {};
      case "mode":
        return () => chmodSync(kept.file, kept.mode);
      case "aside":
        if (record.state === "kept" && !existsSync(kept.as))
          throw new Refusal(`${kept.as} is gone`, `${kept.as} 已不存在`);
        return () => {
          if (!existsSync(kept.as)) return;
          // The newer database's log must not be replayed into the older one.
          for (const suffix of ["", "-wal", "-shm"])
            if (!wasPutBack.has(kept.file + suffix)) makeWay(kept.file + suffix);
          renameSync(kept.as, kept.file);
          wasPutBack.add(kept.file);
        };
      default:
        return kept.copy ? unpacking(inFolder(kept.copy), kept.file, record.id) : () => {};
    }
  });
  const wasPutBack = new Set<string>();
  for (const step of steps) await step();
  return record.kept.filter(hasNoCopy).map(({ file }) => file);
}

function restoring({ file, stamp }: Content, copy: string, after: string | undefined): Step {
  if (after && existsSync(file)) {
    const content = merged(readFileSync(file), readFileSync(after), readFileSync(copy));
    if (!content)
      throw new Refusal(
        `${file} has since been edited in the same place. As it was before: ${copy}`,
        `${file} 的同一位置此后又被修改过。修复前的副本：${copy}`,
      );
    return () => writeWhole(file, content);
  }
  if (existsSync(file) && (stamp !== stampOf(file) || existsSync(`${file}-wal`))) {
    throw new Refusal(
      `${file} has changed since, and that would be lost. As it was before: ${copy}`,
      `${file} 此后已有变化，撤销会丢失这些变化。修复前的副本：${copy}`,
    );
  }
  return () => {
    copyFileSync(copy, `${file}.part`);
    renameSync(`${file}.part`, file);
  };
}

/** In latin1, so that any bytes come through whole. */
function merged(now: Buffer, after: Buffer, before: Buffer): Buffer | undefined {
  if (now.equals(after)) return before;
  const text = merge(after.toString("latin1"), before.toString("latin1"), now.toString("latin1"));
  return text === undefined ? undefined : Buffer.from(text, "latin1");
}

/** A log that is in use has grown since, so its old part goes beside it, and over no earlier one. */
function unpacking(copy: string, file: string, id: string): Step {
  return () => {
    const to = [file, `${file}.old`].find((name) => !existsSync(name)) ?? `${file}.old-${id}`;
    return pipeline(createReadStream(copy), createGunzip(), createWriteStream(to, { mode: 0o600 }));
  };
}
