import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { uptime } from "node:os";

const LINUX = process.platform === "linux";
/** Uptime and the clock drift apart. */
const SAME_BOOT_WITHIN_MS = 10 * 60_000;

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
  self ??= identify(process.pid);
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

export function linuxPids(): number[] {
  return readdirSync("/proc").map(Number).filter(Number.isInteger);
}

function holdsMarkFile(pid: number, mark: string): boolean {
  try {
    return readlinkSync(`/proc/${pid}/fd/${MARK_FD}`).includes(mark);
  } catch {
    return false;
  }
}

/** Nothing for a process that has ended, even if its parent has not collected it yet. */
export function linuxProcess(pid: number): { born: string; parent: number } | undefined {
  const stat = readProc(`${pid}/stat`);
  // The name before these fields may hold spaces and brackets.
  const [state, parent, ...later] = stat?.slice(stat.lastIndexOf(")") + 2).split(" ") ?? [];
  if (state === undefined || state === "Z" || state === "X") return undefined;
  bootId ??= readProc("sys/kernel/random/boot_id")?.slice(0, 8) ?? "";
  return { born: `${bootId}:${later[17]}`, parent: Number(parent) };
}

/** A process and its ancestors, as far as they can be seen. */
export function lineOf(pid: number): number[] {
  const parent = linuxProcess(pid)?.parent;
  return parent ? [pid, ...lineOf(parent)] : [pid];
}

export function readProc(path: string): string | undefined {
  try {
    return readFileSync(`/proc/${path}`, "latin1");
  } catch {
    return undefined;
  }
}

function bootTime(): number {
  return Math.round(Date.now() - uptime() * 1000);
}
