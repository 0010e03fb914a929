import { uptime } from "node:os";
import { linuxPids, procLink, procStat, readProc } from "./proc.ts";
import { MINUTE_MS } from "./time.ts";

const LINUX = process.platform === "linux";
/** Uptime and the clock drift apart. */
export const SAME_BOOT_WITHIN_MS = 10 * MINUTE_MS;

/** Senders may also inherit a file named for their mark, which outlasts `env -i`. Scripts use lower numbers. */
export const MARK_FD = 47;

/** A pid alone may have been given to another process since. */
export interface ProcessId {
  pid: number;
  /** On Linux the boot's id and the process's start; elsewhere the time of the boot. */
  born: string;
}

/** The processes that may still send a write, which can outlive the one that started them. */
export interface Senders {
  process?: ProcessId;
  /** The name of a variable that all of them inherit. */
  mark?: string;
}

let bootId: string | undefined;
let self: ProcessId | undefined;

export function thisProcess(): ProcessId {
  // The time of the boot moves when the clock is set.
  if (!self || !LINUX) self = identify(process.pid);
  return self;
}

export function identify(pid: number): ProcessId {
  return { pid, born: LINUX ? (linuxProcess(pid)?.born ?? "") : String(bootTime()) };
}

export function isAlive({ pid, born }: ProcessId): boolean {
  if (LINUX) return linuxProcess(pid)?.born === born;
  if (Math.abs(bootTime() - Number(born)) > SAME_BOOT_WITHIN_MS) return false;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

export function livingSenders({ process, mark }: Senders = {}): number[] {
  const pids = mark ? markedWith(mark) : [];
  return process && isAlive(process) ? [...new Set([process.pid, ...pids])] : pids;
}

/** Only Linux shows another process's variables without a program being started. */
export function markedWith(mark: string): number[] {
  if (!LINUX) return [];
  return linuxPids().filter((pid) => readProc(`${pid}/environ`)?.includes(`${mark}=`) || holdsMarkFile(pid, mark));
}

function holdsMarkFile(pid: number, mark: string): boolean {
  return procLink(`${pid}/fd/${MARK_FD}`).includes(mark);
}

/** Nothing for a process that has ended, even if its parent has not collected it yet. */
export function linuxProcess(pid: number): { born: string; parent: number } | undefined {
  const stat = procStat(pid);
  if (!stat) return undefined;
  bootId ??= readProc("sys/kernel/random/boot_id")?.slice(0, 8) ?? "";
  return { born: `${bootId}:${stat.startTicks}`, parent: stat.parent };
}

/** A process and its ancestors, as far as they can be seen. */
export function lineOf(pid: number): number[] {
  const parent = linuxProcess(pid)?.parent;
  return parent ? [pid, ...lineOf(parent)] : [pid];
}

export function bootTime(): number {
  return Math.round(Date.now() - uptime() * 1000);
}
