import { dirname, join, sep } from "node:path";

export function trashFolder(home: string): string {
  return join(home, "trash");
}

/** The folders that a normalised path lies in, nearest first. */
export function foldersOf(path: string): string[] {
  return dirname(path) === path ? [] : [dirname(path), ...foldersOf(dirname(path))];
}

/** For normalised paths. A folder is within itself. */
export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}
