import { lstatSync } from "node:fs";
import { attempt } from "../../../openclaw/attempt.ts";
import { pathsIn } from "../layout.ts";

export interface Usage {
  path: string;
  bytes: number;
  files: number;
}

const WITHIN_MS = 300;

/** What each path holds on this device. They are walked in turns and for a short time, so each figure is a lower bound. */
export function usageOf(paths: string[], device: number): Usage[] {
  const walks = paths.map((path) => ({ path, bytes: 0, files: 0, waiting: [path] }));
  const end = performance.now() + WITHIN_MS;
  for (
    let open = walks;
    open.length > 0 && performance.now() < end;
    open = open.filter(({ waiting }) => waiting.length > 0)
  ) {
    for (const walk of open) {
      const next = walk.waiting.pop() as string;
      const stats = attempt(() => lstatSync(next));
      if (stats?.dev !== device) continue;
      walk.bytes += stats.blocks * 512;
      walk.files += 1;
      if (stats.isDirectory()) for (const path of pathsIn(next)) if (!paths.includes(path)) walk.waiting.push(path);
    }
  }
  return walks.filter(({ files }) => files > 0);
}
