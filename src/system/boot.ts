import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { hostname, uptime } from "node:os";
import { procLink, procStat, TICK_MS } from "./proc.ts";
import { bootTime, linuxProcess, SAME_BOOT_WITHIN_MS } from "./processes.ts";

// A boot is one life of a machine or a container: the processes that can see each other. Its id is `machine/life`.

let boot: string | undefined;

export function thisBoot(): string {
  boot ??= `${shortHash(machineId())}/${shortHash(lifeId())}`;
  return boot;
}

export function isOnThisMachine(other: string): boolean {
  return other.split("/")[0] === thisBoot().split("/")[0];
}

export function bootAgeMs(): number {
  const firstProcessTicks = procStat(1)?.startTicks ?? 0;
  return Math.max(uptime() * 1000 - firstProcessTicks * TICK_MS, process.uptime() * 1000);
}

function lifeId(): string {
  if (process.platform !== "linux") {
    return `${hostname()} ${Math.round(bootTime() / SAME_BOOT_WITHIN_MS)}`;
  }
  // The kernel gives a namespace's number to the next container, but not its first process's start.
  const born = linuxProcess(1)?.born ?? linuxProcess(process.pid)?.born.split(":")[0];
  return `${born} ${procLink("self/ns/pid")}`;
}

function shortHash(text: string): string {
  return hash("sha256", `clawmend ${text}`).slice(0, 10);
}

function machineId(): string {
  try {
    return readFileSync("/etc/machine-id", "utf8");
  } catch {
    return "";
  }
}
