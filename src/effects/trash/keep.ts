import { randomBytes } from "node:crypto";
import {
  constants,
  copyFileSync,
  existsSync,
  lutimesSync,
  mkdirSync,
  readlinkSync,
  renameSync,
  type Stats,
  statfsSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { copyIn, type Entry, FORMAT, type KeptFile, MANIFEST, nameOf } from "./entry.ts";
import { createPacer } from "./pacer.ts";
import { trashFolder } from "./paths.ts";
import { makeRoom, UNFINISHED } from "./prune.ts";
import { MB } from "./size.ts";

/** A file takes a block however small it is, which also bounds their number. */
const BLOCK_BYTES = 4096;
/** A copy must not take the room that the call itself, or our database, is about to need. */
const LEFT_FREE_BYTES = { needed: 16 * MB, extra: 200 * MB };

export interface Original {
  path: string;
  stats: Stats;
}

export interface Keeping extends Pick<Entry, "cause" | "task" | "call"> {
  /** It rejects unless all of these are copied. */
  needed: readonly Original[];
  extra: readonly Original[];
  roomBytes: number;
  /** On the clock of `performance.now()`. */
  deadline: number;
}

/** Copies files into a new entry, which appears whole or not at all. */
export async function keep(home: string, { needed, extra, roomBytes, deadline, ...about }: Keeping): Promise<Entry> {
  const at = Date.now();
  const id = `${new Date(at)
    .toISOString()
    .replace(/[-:]|\..*/g, "")
    .replace("T", "-")}-${randomBytes(3).toString("hex")}`;
  const bytes = [...needed, ...extra].reduce((sum, { stats }) => sum + stats.size + BLOCK_BYTES, BLOCK_BYTES);
  const isExtra = needed.length === 0;
  const folder = join(trashFolder(home), UNFINISHED + id);
  const entry: Entry = { version: FORMAT, id, at, ...about, files: [] };
  await makeRoom(home, roomBytes - bytes, isExtra);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  try {
    const { bavail, bsize, blocks } = statfsSync(folder);
    // Some network file systems report no size at all.
    if (blocks > 0 && bavail * bsize - bytes < LEFT_FREE_BYTES[isExtra ? "extra" : "needed"])
      throw new Error("the disk is nearly full");
    const pace = createPacer();
    for (const [index, original] of [...needed, ...extra].entries()) {
      await pace();
      try {
        if (performance.now() > deadline) throw new Error("it takes too long");
        entry.files.push(copy(original, copyIn(folder, original.path)));
      } catch (error) {
        if (index < needed.length && !hasVanished(error, original)) throw error;
      }
    }
    entry.files.sort((a, b) => (a.path < b.path ? -1 : 1));
    writeFileSync(join(folder, MANIFEST), JSON.stringify(entry), { mode: 0o600 });
    renameSync(folder, join(trashFolder(home), nameOf({ id, at, bytes, isExtra })));
    return entry;
  } catch (error) {
    void rm(folder, { recursive: true, force: true }).catch(() => {});
    throw error;
  }
}

function copy({ path, stats }: Original, to: string): KeptFile {
  const { mode, atimeMs, mtimeMs, size } = stats;
  const kept = { path, bytes: size, mode: mode & 0o7777, atimeMs, mtimeMs };
  // A folder gets its own mode back only when it is restored, or a read-only one could not be pruned.
  mkdirSync(stats.isDirectory() ? to : dirname(to), { recursive: true, mode: 0o700 });
  if (stats.isDirectory()) return { ...kept, type: "folder", bytes: 0 };
  const target = stats.isSymbolicLink() ? readlinkSync(path) : undefined;
  if (target === undefined) copyFileSync(path, to, constants.COPYFILE_FICLONE);
  else symlinkSync(target, to);
  lutimesSync(to, atimeMs / 1000, mtimeMs / 1000);
  return { ...kept, type: target === undefined ? "file" : "link", target };
}

function hasVanished(error: unknown, { path }: Original): boolean {
  const { code, path: missing } = error as NodeJS.ErrnoException;
  return code === "ENOENT" && missing === path && !existsSync(path);
}
