import { readdirSync, readlinkSync } from "node:fs";
import { HEALTH_PATH, relayOrigin } from "../../src/config/routes.ts";
import { attempt } from "../../src/openclaw/attempt.ts";

/** It may have ended by itself since its pid was learnt. */
export function signal(pid, name) {
  if (pid) attempt(() => process.kill(pid, name));
}

export function relayPidOn(port) {
  return fetch(relayOrigin(port) + HEALTH_PATH)
    .then(async (health) => (await health.json()).pid)
    .catch(() => undefined);
}

/** Whether any process has a file open under this folder. A gateway's helpers outlive it for a moment. */
export function isInUse(folder) {
  const opened = (pid) =>
    (attempt(() => readdirSync(`/proc/${pid}/fd`)) ?? []).map((fd) =>
      attempt(() => readlinkSync(`/proc/${pid}/fd/${fd}`)),
    );
  return readdirSync("/proc").some((pid) => opened(pid).some((file) => file?.startsWith(`${folder}/`)));
}
