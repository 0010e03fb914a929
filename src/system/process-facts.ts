import { statSync } from "node:fs";
import { linuxPids, procStat, readProc, TICK_MS } from "./proc.ts";
import { bootTime } from "./processes.ts";
import { type PsRow, ps } from "./ps.ts";
import { type Runner, runTool } from "./run-program.ts";

export interface ProcessFacts {
  pid: number;
  /** Its title, if it set one. Linux keeps 15 characters. */
  name: string;
  startedAt: number;
  /** Its start as the system counts it: ticks since the boot on Linux, seconds on macOS, milliseconds on Windows. */
  stamp: number;
  /** By SIGSTOP or Ctrl-Z. A debugger's pause does not count. */
  isSuspended: boolean;
}

/** Nothing for a process that has ended. */
export async function factsOf(
  pid: number,
  run: Runner = runTool,
  platform: NodeJS.Platform = process.platform,
): Promise<ProcessFacts | undefined> {
  if (!Number.isInteger(pid) || pid <= 0) return undefined;
  if (platform === "linux") return linuxFacts(pid);
  if (platform !== "win32") return (await ps(["-p", String(pid)], run)).map(psFacts)[0];
  const script = `$p = Get-Process -Id ${pid}; $p.StartTime.ToUniversalTime().ToString('o'); $p.Name`;
  const { stdout } = await run("powershell.exe", ["-NoProfile", "-NonInteractive", "-Command", script], 15_000);
  const [start = "", name = ""] = stdout.trim().split(/\r?\n/);
  const stamp = Date.parse(start);
  return Number.isNaN(stamp) ? undefined : { pid, name, startedAt: stamp, stamp, isSuspended: false };
}

/** Windows shows no titles, so it has none to list. */
export async function ownProcesses(): Promise<ProcessFacts[]> {
  const uid = process.getuid?.();
  if (uid === undefined) return [];
  if (process.platform !== "linux") return (await ps(["-xU", String(uid)])).map(psFacts);
  const isOwn = (pid: number): boolean => statSync(`/proc/${pid}`, { throwIfNoEntry: false })?.uid === uid;
  return linuxPids().flatMap((pid) => (isOwn(pid) && linuxFacts(pid)) || []);
}

/** The variables that it was started with. Only Linux shows them. */
export function environmentOf(pid: number): NodeJS.ProcessEnv | undefined {
  const block = Buffer.from(readProc(`${pid}/environ`) ?? "", "latin1").toString();
  const pairs = block.split("\0").flatMap((entry) => {
    const at = entry.indexOf("=");
    return at > 0 ? [[entry.slice(0, at), entry.slice(at + 1)]] : [];
  });
  return pairs.length > 0 ? Object.fromEntries(pairs) : undefined;
}

function linuxFacts(pid: number): ProcessFacts | undefined {
  const stat = procStat(pid);
  if (!stat) return undefined;
  const { name, state, startTicks } = stat;
  return { pid, name, startedAt: bootTime() + startTicks * TICK_MS, stamp: startTicks, isSuspended: state === "T" };
}

function psFacts({ pid, state, startedAt, command }: PsRow): ProcessFacts {
  const [program = ""] = command.split(" ", 1);
  const name = program.slice(program.lastIndexOf("/") + 1);
  return { pid, name, startedAt, stamp: startedAt / 1000, isSuspended: state === "T" };
}
