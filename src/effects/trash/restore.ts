import {
  chmodSync,
  constants,
  copyFileSync,
  lstatSync,
  lutimesSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  symlinkSync,
} from "node:fs";
import { dirname, join, relative } from "node:path";
import { UsageError } from "../../config/usage-error.ts";
import { isWithin } from "../../system/is-within.ts";
import { copyIn, type KeptFile, readEntry, type Slot } from "./entry.ts";

export interface Restored {
  restored: string[];
  /** Already there, just as they were. */
  unchanged: string[];
  skipped: { path: string; reason: string }[];
}

export interface Restoring {
  /** A folder to put them in, in place of the one that they all came from. */
  to?: string;
  /** Absolute paths. None means all. */
  only?: readonly string[];
}

/** Puts back what is missing, and never replaces anything. The entry stays. */
export function restore(slot: Slot, { to, only = [] }: Restoring = {}): Restored {
  const all = readEntry(slot).files;
  const missing = only.find((wanted) => !all.some(({ path }) => isWithin(wanted, path)));
  if (missing)
    throw new UsageError(`Trash entry ${slot.id} does not hold ${missing}. See \`clawmend trash show ${slot.id}\`.`);
  const files = all.filter(({ path }) => only.length === 0 || only.some((wanted) => isWithin(wanted, path)));
  const base = commonFolder(files);
  const result: Restored = { restored: [], unchanged: [], skipped: [] };
  const made: [string, KeptFile][] = [];
  const blocked: string[] = [];

  for (const file of files) {
    const path = to ? join(to, relative(base, file.path)) : file.path;
    const copy = copyIn(slot.folder, file.path);
    try {
      if (blocked.some((folder) => isWithin(folder, path))) throw new Error("its folder could not be restored");
      if (isThere(file, path, copy)) result.unchanged.push(path);
      else {
        create(file, path, copy);
        made.push([path, file]);
      }
    } catch (error) {
      if (file.type === "folder") blocked.push(path);
      result.skipped.push({ path, reason: (error as Error).message });
    }
  }
  // Folders last, since filling one changes its time and may need more than its mode allows.
  for (const [path, { type, mode, atimeMs, mtimeMs }] of made.toReversed()) {
    lutimesSync(path, atimeMs / 1000, mtimeMs / 1000);
    if (type !== "link") chmodSync(path, mode);
  }
  return { ...result, restored: made.map(([path]) => path) };
}

/** Throws if something else is. */
function isThere({ type, bytes, target }: KeptFile, path: string, copy: string): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats) return false;
  if (type === "folder" && stats.isDirectory()) return true;
  if (type === "link" && stats.isSymbolicLink() && readlinkSync(path) === target) return true;
  if (type === "file" && stats.isFile() && stats.size === bytes && readFileSync(path).equals(readFileSync(copy)))
    return true;
  throw new Error("something else is there now");
}

function create({ type, target = "" }: KeptFile, path: string, copy: string): void {
  mkdirSync(dirname(path), { recursive: true });
  if (type === "folder") mkdirSync(path, { mode: 0o700 });
  else if (type === "link") symlinkSync(target, path);
  else copyFileSync(copy, path, constants.COPYFILE_EXCL);
}

function commonFolder(files: readonly KeptFile[]): string {
  let folder = dirname(files[0]?.path ?? "/");
  for (const { path } of files) while (!isWithin(folder, path) && dirname(folder) !== folder) folder = dirname(folder);
  return folder;
}
