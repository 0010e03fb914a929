import { hash } from "node:crypto";
import { readFileSync, readlinkSync } from "node:fs";
import { hostname, uptime } from "node:os";
import { linuxProcess } from "./processes.ts";

// A boot is one life of a machine or a container: the processes that can see each other. Its id is `machine/life`.

const MS_PER_TICK = 10;
/** Uptime and the clock drift apart. */
const BOOT_TIME_STEP_MS = 10 * 60_000;

let boot: string | undefined;

export function thisBoot(): string {
  boot ??= `${shortHash(orEmpty(() => readFileSync("/etc/machine-id", "utf8")))}/${shortHash(lifeId())}`;
  return boot;
}

export function isOnThisMachine(other: string): boolean {
  return other.split("/")[0] === thisBoot().split("/")[0];
}

export function bootAgeMs(): number {
  const firstProcessTicks = Number(linuxProcess(1)?.born.split(":")[1] ?? 0);
  return Math.max(uptime() * 1000 - firstProcessTicks * MS_PER_TICK, process.uptime() * 1000);
}

function lifeId(): string {
  if (process.platform !== "linux") {
    return `${hostname()} ${Math.round((Date.now() - uptime() * 1000) / BOOT_TIME_STEP_MS)}`;
  }
  // The kernel gives a namespace's number to the next container, but not its first process's start.
  const born = linuxProcess(1)?.born ?? linuxProcess(process.pid)?.born.split(":")[0];
  return `${born} ${orEmpty(() => readlinkSync("/proc/self/ns/pid"))}`;
}

function shortHash(text: string): string {
  return hash("sha256", `clawmend ${text}`).slice(0, 10);
}

function orEmpty(read: () => string): string {
  try {
    return read();
  } catch {
    return "";
  }
}
