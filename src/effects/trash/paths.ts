import { dirname, join } from "node:path";

export function trashFolder(home: string): string {
  return join(home, "trash");
}

/** The folders that a normalised path lies in, nearest first. */
export function foldersOf(path: string): string[] {
  return dirname(path) === path ? [] : [dirname(path), ...foldersOf(dirname(path))];
}
