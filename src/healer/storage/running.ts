import { readlinkSync, statSync } from "node:fs";
import { basename } from "node:path";
import { attempt } from "../../openclaw/attempt.ts";
import { linuxPids } from "../../system/proc.ts";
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

/** By its inode, since a container knows it by another path. Only its namesakes are touched: a share may hang. */
export function isOpen(file: string): boolean {
  const real = realPath(file);
  const own = attempt(() => statSync(real, { bigint: true }));
  const isSame = (fd: string): boolean => {
    const its = attempt(() =>
      basename(readlinkSync(fd)) === basename(real) ? statSync(fd, { bigint: true }) : undefined,
    );
    return its !== undefined && its.ino === own?.ino && its.dev === own.dev;
  };
  return process.platform === "linux" && linuxPids().some((pid) => pathsIn(`/proc/${pid}/fd`).some(isSame));
}
