import { type ChildProcess, spawnSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { linuxPids } from "./proc.ts";
import { linuxProcess, markedWith } from "./processes.ts";
import { ps } from "./ps.ts";

/** How long what is stopped has to end by itself. */
export const GRACE_MS = 1000;
const POLL_MS = 25;
/** A process in the middle of disk or network I/O outlasts even SIGKILL. */
const KILL_PATIENCE_MS = 2000;

export interface ProcessRow {
  pid: number;
  parent: number;
  born: string;
  marked: boolean;
}

/**
 * Ends a child and all that it started. The child shares our process group, so that it keeps the terminal and dies
 * with the group; its tree is therefore found by descent and by its mark.
 */
export async function endTree(child: ChildProcess, mark: string): Promise<void> {
  if (process.platform === "win32") return endWindowsTree(child);
  // Remembered from round to round, since a process whose parent dies is no longer found by descent.
  const ours = new Set<string>();
  const asked = new Set<number>();
  const killAt = performance.now() + GRACE_MS;
  for (; performance.now() < killAt + KILL_PATIENCE_MS; await sleep(POLL_MS)) {
    const table = process.platform === "linux" ? procTable(mark) : await psTable(mark);
    // Until Node has collected the child, its pid cannot be another's.
    const root = isRunning(child) ? child.pid : undefined;
    const rows = withDescendants(table, (row) => row.marked || row.pid === root || ours.has(nameOf(row)));
    for (const row of rows) ours.add(nameOf(row));
    const pids = new Set([...(root ? [root] : []), ...rows.map(({ pid }) => pid)]);
    if (pids.size === 0) return;
    for (const pid of pids) {
      if (performance.now() >= killAt) send(pid, "SIGKILL");
      else if (!asked.has(pid)) send(pid, "SIGTERM");
      asked.add(pid);
    }
  }
}

function withDescendants(table: ProcessRow[], isRoot: (row: ProcessRow) => boolean): ProcessRow[] {
  const children = Map.groupBy(table, ({ parent }) => parent);
  const found = new Set(table.filter(isRoot));
  for (const { pid } of found) for (const row of children.get(pid) ?? []) found.add(row);
  return [...found];
}

function procTable(mark: string): ProcessRow[] {
  const marked = new Set(markedWith(mark));
  return linuxPids().flatMap((pid) => {
    const found = linuxProcess(pid);
    return found ? [{ pid, ...found, marked: marked.has(pid) }] : [];
  });
}

/** For systems with no /proc. */
export async function psTable(mark: string): Promise<ProcessRow[]> {
  const withVariables = process.platform === "darwin" ? "-AEww" : "axeww";
  return (await ps([withVariables])).map(({ pid, parent, startedAt, command }) => ({
    pid,
    parent,
    born: String(startedAt),
    marked: command.includes(` ${mark}=`),
  }));
}

function endWindowsTree(child: ChildProcess): void {
  if (!isRunning(child)) return;
  const taskkill = join(process.env.SystemRoot ?? "C:\\Windows", "System32", "taskkill.exe");
  spawnSync(taskkill, ["/pid", String(child.pid), "/T", "/F"], { windowsHide: true });
  child.kill();
}

function isRunning({ exitCode, signalCode }: ChildProcess): boolean {
  return exitCode === null && signalCode === null;
}

function nameOf({ pid, born }: ProcessRow): string {
  return `${pid} ${born}`;
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has just ended, or it has become another user's.
  }
}
