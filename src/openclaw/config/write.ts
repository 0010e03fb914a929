import { accessSync, constants, mkdirSync, mkdtempSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { readTextFile } from "../../config/text-file.ts";
import { messageOf } from "../../system/message-of.ts";
import { Refusal } from "../../system/refusal.ts";
import { writeWhole } from "../../system/write-whole.ts";
import type { Texts } from "./document.ts";

export interface FileChange {
  file: string;
  before: string;
  after: string;
}

export function changedFiles(before: Texts, after: Texts): FileChange[] {
  return [...after]
    .map(([file, text]) => ({ file, before: before.get(file) as string, after: text }))
    .filter((change) => change.before !== change.after);
}

/** A rename would replace even a read-only file, and a file may have been edited while the user read the diff. */
export function assertWritable(changes: FileChange[]): void {
  for (const { file, before } of changes) {
    if (readTextFile(file) !== before)
      throw new Refusal(
        `${file} was edited meanwhile. Nothing was changed. Run this again.`,
        `${file} 在此期间被修改过。未做任何更改。请重新运行。`,
      );
    try {
      for (const path of [file, dirname(realpathSync(file))]) accessSync(path, constants.W_OK);
    } catch (error) {
      throw new Refusal(
        `${file} cannot be written (${(error as Error).message}). Nothing was changed.`,
        `${file} 无法写入（${(error as Error).message}）。未做任何更改。`,
      );
    }
  }
}

/** Returns the folder that holds the copies. */
export function backUp(home: string, changes: FileChange[]): string {
  mkdirSync(join(home, "backups"), { recursive: true, mode: 0o700 });
  const folder = mkdtempSync(join(home, "backups", `${new Date().toISOString().replace(/[:.]/g, "-")}-`));
  for (const [index, { file, before }] of changes.entries()) {
    writeWhole(join(folder, `${index + 1}-${basename(file)}`), before, { mode: 0o600 });
  }
  return folder;
}

/** If one file fails, the others are put back. */
export function writeAll(changes: FileChange[]): void {
  const written: FileChange[] = [];
  try {
    for (const change of changes) {
      writeWhole(change.file, change.after);
      written.push(change);
    }
  } catch (error) {
    for (const { file, before } of written) writeWhole(file, before);
    const reason = `${changes[written.length]?.file}: ${messageOf((error as Error).cause)}`;
    throw new Refusal(
      `The config cannot be written (${reason}). It is as it was.`,
      `配置无法写入（${reason}），仍保持原样。`,
      { cause: error },
    );
  }
}
