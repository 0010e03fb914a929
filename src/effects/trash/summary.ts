import { dirname } from "node:path";
import type { Entry } from "./entry.ts";

export function summaryOf({ id, at, cause, task, call, files }: Entry) {
  const kept = files.filter(({ type }) => type !== "folder");
  const bytes = kept.reduce((sum, file) => sum + file.bytes, 0);
  return { id, at, cause, task, call, paths: outermost(files.map(({ path }) => path)), count: kept.length, bytes };
}

export function outermost(paths: readonly string[]): string[] {
  const all = new Set(paths);
  return paths.filter((path) => !all.has(dirname(path)));
}
