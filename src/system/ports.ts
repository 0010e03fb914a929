import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:net";
import { basename } from "node:path";
import { linuxPids, procLink, readProc } from "./proc.ts";
import { factsOf } from "./process-facts.ts";
import { type Runner, runTool } from "./run-program.ts";

const LISTENING = "0A";
const PORT_STEP = 200;

export interface PortOwner {
  pid: number;
  /** Never its arguments, which may hold secrets. */
  name: string;
}

/** Nothing if nobody listens, or only a process that is hidden from this user. */
export async function portOwner(
  port: number,
  run: Runner = runTool,
  platform: NodeJS.Platform = process.platform,
): Promise<PortOwner | undefined> {
  let pid: number | string | undefined;
  if (platform === "linux") pid = linuxListener(port);
  else if (platform === "win32") {
    // The word LISTENING is translated. A listener is the socket that has no peer.
    const listener = new RegExp(`^ *TCP +\\S+:${port} +\\S+:0 .* (\\d+)\\s*$`, "m");
    pid = listener.exec((await run("netstat", ["-ano"])).stdout)?.[1];
  } else pid = /\d+/.exec((await run("/usr/sbin/lsof", ["-nPt", `-iTCP:${port}`, "-sTCP:LISTEN"])).stdout)?.[0];
  const facts = await factsOf(Number(pid), run, platform);
  if (!facts) return undefined;
  // Node names its first thread, which hides the program.
  const program = facts.name.endsWith("MainThread") ? procLink(`${facts.pid}/exe`) : "";
  return { pid: facts.pid, name: basename(program) || facts.name };
}

export async function isPortFree(port: number): Promise<boolean> {
  const server = createServer().listen(port, "127.0.0.1");
  try {
    await once(server, "listening");
    await once(server.close(), "close");
    return true;
  } catch {
    return false;
  }
}

/** One that is clear of `avoided`, and of the ports that OpenClaw takes just above its own. */
export async function freePortNear(taken: number, avoided: number = taken): Promise<number | undefined> {
  for (let step = 1; step <= 10; step++) {
    const port = taken + step * (taken > 60_000 ? -PORT_STEP : PORT_STEP);
    if (Math.abs(port - avoided) >= PORT_STEP && (await isPortFree(port))) return port;
  }
  return undefined;
}

function linuxListener(port: number): number | undefined {
  const hex = port.toString(16).toUpperCase().padStart(4, "0");
  const sockets = ["net/tcp", "net/tcp6"]
    .flatMap((table) => readProc(table)?.split("\n") ?? [])
    .map((row) => row.trim().split(/\s+/))
    .filter(([, local, , state]) => state === LISTENING && local?.endsWith(`:${hex}`))
    .map((fields) => `socket:[${fields[9]}]`);
  return sockets.length > 0 ? linuxPids().find((pid) => holdsAny(pid, sockets)) : undefined;
}

function holdsAny(pid: number, sockets: string[]): boolean {
  try {
    return readdirSync(`/proc/${pid}/fd`).some((descriptor) => sockets.includes(procLink(`${pid}/fd/${descriptor}`)));
  } catch {
    return false;
  }
}
