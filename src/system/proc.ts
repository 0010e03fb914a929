// Linux's /proc. A process may end, or be hidden from this user, at any moment, so reading about one never throws.
import { readdirSync, readFileSync, readlinkSync } from "node:fs";

/** `USER_HZ`, which is fixed in Linux's interface. */
export const TICK_MS = 10;

export interface ProcStat {
  name: string;
  /** One letter. */
  state: string;
  parent: number;
  majorFaults: number;
  /** Since the boot. */
  startTicks: number;
}

export function linuxPids(): number[] {
  return readdirSync("/proc").map(Number).filter(Number.isInteger);
}

export function readProc(path: string): string | undefined {
  try {
    return readFileSync(`/proc/${path}`, "latin1");
  } catch {
    return undefined;
  }
}

/** Empty if there is none. */
export function procLink(path: string): string {
  try {
    return readlinkSync(`/proc/${path}`);
  } catch {
    return "";
  }
}

/** Of a process or a thread. Nothing if it has ended, even if its parent has not collected it yet. */
export function procStat(folder: number | string): ProcStat | undefined {
  // The name may hold spaces and brackets.
  const [, name = "", rest] = /^\d+ \((.*)\) (.*)$/s.exec(readProc(`${folder}/stat`) ?? "") ?? [];
  const { 0: state, 1: parent, 9: majorFaults, 19: startTicks } = rest?.split(" ") ?? [];
  if (state === undefined || state === "Z" || state === "X") return undefined;
  return { name, state, parent: Number(parent), majorFaults: Number(majorFaults), startTicks: Number(startTicks) };
}
