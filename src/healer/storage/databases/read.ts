import {
  closeSync,
  constants,
  copyFileSync,
  existsSync,
  fsyncSync,
  mkdtempSync,
  openSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { backup, DatabaseSync } from "node:sqlite";
import { pathToFileURL } from "node:url";
import { attempt } from "../../../openclaw/attempt.ts";
import { openReadOnly } from "../../../store/read-only.ts";
import { Refusal } from "../../../system/refusal.ts";
import { SQLITE_BUSY } from "../../../system/sqlite-busy.ts";
import { realPath } from "../layout.ts";

type Read<Result> = (database: DatabaseSync) => Result | Promise<Result>;

const TRIES = 3;
const ALL_PAGES = 2 ** 31 - 1;
const FEW_PAGES = 2000;
const MOST_STEPS = 20_000;

/** It changes whenever the database's content may have. */
export function stampOf(file: string): string {
  return [file, `${realPath(file)}-wal`]
    .map((path) => attempt(() => statSync(path, { bigint: true })))
    .map((stats) => (stats?.size ? `${stats.ino}:${stats.size}:${stats.mtimeNs}` : ""))
    .join(" ");
}

/** With its log. */
export function bytesOf(file: string): number {
  return sizeOf(file) + sizeOf(`${realPath(file)}-wal`);
}

/** Reads a database that another process may be writing, and makes or changes no file beside it. */
export async function readDatabase<Result>(path: string, read: Read<Result>): Promise<Result> {
  const file = realPath(path);
  const hasLog = (): boolean => sizeOf(`${file}-wal`) > 0;
  for (let tries = 0; tries < TRIES; tries++) {
    if (existsSync(`${file}-journal`) || (hasLog() && existsSync(`${file}-shm`)))
      return within(openReadOnly(file), read);
    // These two take no lock, so whatever they find counts only if nothing was written meanwhile.
    const stamp = stampOf(file);
    const reading = hasLog() ? readCopy(file, read) : readUnlocked(file, read);
    await reading.catch(() => {});
    if (stampOf(file) === stamp) return reading;
  }
  throw Object.assign(new Error(`${file} kept changing while it was read`), { errcode: SQLITE_BUSY });
}

/** A consistent, owner-only copy in one file, page for page, so that it shows any damage that the original has. */
export async function copyDatabase(file: string, to: string): Promise<void> {
  await readDatabase(file, async (database) => {
    writeFileSync(to, "", { mode: 0o600 });
    // Without a write-ahead log a reader holds writers up, so it lets go between steps, and starts over if they wrote.
    const rate = existsSync(`${realPath(file)}-wal`) ? ALL_PAGES : FEW_PAGES;
    let steps = 0;
    const progress = (): void => {
      if (++steps > MOST_STEPS) throw new Refusal(`${file} is too busy to be copied`, `${file} 过于繁忙，无法复制`);
    };
    await backup(database, to, { rate, progress });
  });
  flush(to);
}

export function flush(file: string): void {
  const descriptor = openSync(file, "r+");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

export function quoteName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** Even a read-only connection sets the mode of an empty log. */
async function readUnlocked<Result>(file: string, read: Read<Result>): Promise<Result> {
  const url = Object.assign(pathToFileURL(file), { search: "immutable=1" });
  return within(new DatabaseSync(url, { readOnly: true }), read);
}

/** SQLite cannot read a log without making its index beside it. */
async function readCopy<Result>(file: string, read: Read<Result>): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), "clawmend-"));
  try {
    const copy = join(folder, "copy.sqlite");
    for (const suffix of ["", "-wal"]) copyFileSync(file + suffix, copy + suffix, constants.COPYFILE_FICLONE);
    return await within(new DatabaseSync(copy, { readOnly: true }), read);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function within<Result>(database: DatabaseSync, read: Read<Result>): Promise<Result> {
  try {
    return await read(database);
  } finally {
    database.close();
  }
}

function sizeOf(file: string): number {
  return attempt(() => statSync(file).size) ?? 0;
}
