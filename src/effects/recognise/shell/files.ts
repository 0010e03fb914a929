import { readFileSync, statSync } from "node:fs";
import { posix } from "node:path";
import type { Argument } from "../simple-command.ts";

const LARGEST_FILE = 1024 * 1024;

/** What the commands so far did to files, newest first. An entry with no path stands for work that may change any. */
export interface FileChange {
  path?: string;
  content?: Argument;
  previous?: FileChange;
}

/** Undefined unless it is a small regular file: reading a pipe or a device could block the gateway. */
export function readSmallFile(path: string, limit = LARGEST_FILE): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= limit ? readFileSync(path, "utf8") : undefined;
  } catch {
    return undefined;
  }
}

export function pathIn(folder: string, path: string): string {
  return posix.join(path.startsWith("/") ? "/" : folder, path);
}

/** A file's text after the changes. If it is unknown, its path stands in for it. */
export function fileAfter(changes: FileChange | undefined, path: string, readable: boolean): Argument {
  const unknown = { text: path, known: false };
  for (let change = changes; change; change = change.previous) {
    if (change.path === undefined || change.path === path) return change.content ?? unknown;
  }
  const text = readable ? readSmallFile(path) : undefined;
  // Bytes that are not UTF-8 all read as U+FFFD, so two such files could look the same.
  return text === undefined || text.includes("\uFFFD") ? unknown : { text, known: true };
}
