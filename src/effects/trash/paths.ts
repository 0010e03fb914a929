import { join, sep } from "node:path";

export function trashFolder(home: string): string {
  return join(home, "trash");
}

/** For normalised paths. A folder is within itself. */
export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}
