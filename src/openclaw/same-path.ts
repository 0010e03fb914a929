import { realpathSync } from "node:fs";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { attempt } from "./attempt.ts";

/** Links are followed. */
export function isSamePath(a: string, b: string): boolean {
  return relative(real(a), real(b)) === "";
}

export function isAtOrUnder(folder: string, path: string): boolean {
  const way = relative(real(folder), real(path));
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

function real(path: string): string {
  return attempt(() => realpathSync.native(path)) ?? resolve(path);
}
