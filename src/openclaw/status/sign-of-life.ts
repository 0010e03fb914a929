import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { identify, isAlive } from "../../system/processes.ts";
import { attempt } from "../attempt.ts";

/** Says that the plugin's service runs in this process, until `signal` aborts. It never throws. */
export function leaveSignOfLife(home: string, signal: AbortSignal): void {
  const folder = folderOf(home);
  const file = join(folder, String(process.pid));
  signal.addEventListener("abort", () => attempt(() => rmSync(file)));
  attempt(() => {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(file, "", { mode: 0o600 });
    for (const pid of readdirSync(folder)) if (!isAlive(identify(Number(pid)))) rmSync(join(folder, pid));
  });
}

/** `since` tells this gateway's sign from that of an earlier one with the same pid. */
export function hasSignOfLife(home: string, pid: number, since: number): boolean {
  return (attempt(() => statSync(join(folderOf(home), String(pid))).mtimeMs) ?? -1) >= since;
}

function folderOf(home: string): string {
  return join(home, "plugin-alive");
}
