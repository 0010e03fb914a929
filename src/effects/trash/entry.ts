import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../../config/usage-error.ts";
import { trashFolder } from "./paths.ts";

export const FORMAT = 1;
export const MANIFEST = "entry.json";
/** A folder's name holds all that pruning needs, so that it opens no file. */
const NAME = /^(\d{8}-\d{6}-[\da-f]{6})\.(\d+)\.(\d+)\.(kept|extra)$/;

export interface KeptFile {
  /** Where it was. */
  path: string;
  type: "file" | "folder" | "link";
  bytes: number;
  mode: number;
  atimeMs: number;
  mtimeMs: number;
  /** What a link points to. */
  target?: string;
}

/** What one call was about to destroy. */
export interface Entry {
  version: typeof FORMAT;
  id: string;
  at: number;
  cause: "delete" | "overwrite";
  /** Redacted, as is `call`. */
  task: string;
  call: string;
  /** Parents come before what is in them. */
  files: KeptFile[];
}

export interface Slot {
  id: string;
  folder: string;
  at: number;
  /** What it takes of the trash's room. */
  bytes: number;
  /** It holds only overwritten or temporary files, and may be pushed out at any age. */
  isExtra: boolean;
}

export function nameOf({ id, at, bytes, isExtra }: Omit<Slot, "folder">): string {
  return `${id}.${at}.${bytes}.${isExtra ? "extra" : "kept"}`;
}

export function namesIn(home: string): string[] {
  try {
    return readdirSync(trashFolder(home));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return [];
    throw error;
  }
}

/** Oldest first. */
export function listSlots(home: string): Slot[] {
  const slots = namesIn(home).flatMap((name) => {
    const [, id, at, bytes, kind] = NAME.exec(name) ?? [];
    return id
      ? { id, folder: join(trashFolder(home), name), at: Number(at), bytes: Number(bytes), isExtra: kind === "extra" }
      : [];
  });
  return slots.sort((a, b) => a.at - b.at);
}

/** By its id, or by the last part of it. */
export function findSlot(home: string, name: string): Slot {
  const [slot, other] = listSlots(home).filter(({ id }) => id === name || id.endsWith(`-${name}`));
  if (!slot || other)
    throw new UsageError(`There is no trash entry ${JSON.stringify(name)}. See \`clawmend trash list\`.`);
  return slot;
}

export function readEntry({ id, folder }: Slot): Entry {
  const byHand = `Its files are in ${join(folder, "files")}.`;
  let entry: Entry;
  try {
    entry = JSON.parse(readFileSync(join(folder, MANIFEST), "utf8"));
  } catch (error) {
    throw new Error(`Trash entry ${id} cannot be read: ${(error as Error).message}. ${byHand}`);
  }
  if (entry.version === FORMAT) return entry;
  throw new Error(
    `Trash entry ${id} has format ${entry.version}, and this clawmend reads ${FORMAT}; upgrade clawmend. ${byHand}`,
  );
}

/** Under its whole path, so that it can be found without clawmend. */
export function copyIn(folder: string, path: string): string {
  return join(folder, "files", path.replace(/^([a-z]):/i, "$1"));
}
