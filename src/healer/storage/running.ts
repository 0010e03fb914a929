import { readlinkSync } from "node:fs";
import { attempt } from "../../openclaw/attempt.ts";
import { linuxPids } from "../../system/processes.ts";
import { findGateway } from "../gateway/find.ts";
import type { Ward } from "../patient.ts";
import { pathsIn, realPath } from "./layout.ts";

export async function isGatewayRunning(ward: Ward): Promise<boolean> {
  const { state } = await findGateway(ward);
  return state !== "remote" && state !== "not_running" && state !== "port_taken";
}

/** By the gateway, or by any other process where the system tells, such as a command of OpenClaw's. */
export async function isInUse(ward: Ward, file: string): Promise<boolean> {
  return (await isGatewayRunning(ward)) || isOpen(file);
}

export function isOpen(file: string): boolean {
  const real = realPath(file);
  const holds = (pid: number): boolean =>
    pathsIn(`/proc/${pid}/fd`).some((fd) => attempt(() => readlinkSync(fd)) === real);
  return process.platform === "linux" && linuxPids().some(holds);
}
