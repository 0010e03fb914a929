import { sep } from "node:path";

/** For absolute, normalised paths, whose text alone is compared. A folder is within itself. */
export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}
