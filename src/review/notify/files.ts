import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { attempt } from "../../openclaw/attempt.ts";
import { writeWhole } from "../../system/write-whole.ts";

// What must be sent while the database is broken is kept in files. Nothing here throws.

/** A full disk is news too, and must not make a channel forget what it was told. */
const unwritten = new Map<string, unknown>();

export function notifyPath(home: string, ...names: string[]): string {
  return join(home, "notify", ...names);
}

export function readNote<Note>(file: string): Note | undefined {
  return (
    (unwritten.get(file) as Note | undefined) ?? attempt(() => JSON.parse(readFileSync(file, "utf8")) ?? undefined)
  );
}

export function writeNote(file: string, note: unknown): void {
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeWhole(file, JSON.stringify(note), { mode: 0o600 });
    unwritten.delete(file);
  } catch {
    unwritten.set(file, note);
  }
}

export function removeNote(file: string): void {
  unwritten.delete(file);
  attempt(() => rmSync(file));
}

/** Sorted. A name with a dot is a draft. */
export function notesIn(folder: string): string[] {
  const inMemory = [...unwritten.keys()].filter((file) => dirname(file) === folder).map((file) => basename(file));
  return [...(attempt(() => readdirSync(folder)) ?? []), ...inMemory].filter((name) => !name.includes(".")).sort();
}
