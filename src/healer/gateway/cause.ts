import { stripVTControlCharacters } from "node:util";
import { redactWith } from "../../journal/redact.ts";
import { findService } from "../../openclaw/service/find.ts";
import { OUTPUT_BYTES } from "../../openclaw/service/service.ts";
import { readTail } from "../../system/tail.ts";
import type { Patient } from "../patient.ts";
import { recentBoots } from "./history.ts";
import { lastLaunch, outputFile } from "./launch.ts";
import type { Witness } from "./witness.ts";

const LONGEST_CAUSE = 600;
const TIME = /^\d{4}-\d\d-\d\dT\S+ /;
/** The cause comes after the last step that was begun. */
const STEP = /^\[gateway\] [\w ]+(…|\.\.\.)$|^Started .*OpenClaw/;
/** systemd's own lines, stack frames, and progress that merely has a bad word in it. */
const NOISE = /^(\S+\.service: |at |Node\.js v)|stability bundle|startup outcomes/;
/** In order of how sure it is that a line begins the cause. */
const SIGNS = [
  /failed to start|start blocked|^\w*Error\b/i,
  /invalid|refus|missing|cannot|could not|requires|unsupported/i,
];

/** Why the last start failed, in OpenClaw's words. */
export async function lastFailure(patient: Patient & Witness): Promise<{ cause: string; at: number } | undefined> {
  const { install, env } = patient;
  const secrets = { ...patient.gatewayEnv, ...patient.variables };
  const told = (cause: string, at: number) => ({ cause: redactWith(secrets, cause).slice(0, LONGEST_CAUSE), at });
  const [boot] = recentBoots(install);
  const launch = lastLaunch(patient);
  if (launch && !launch.isAlive && !(boot && boot.startedAt > launch.at)) {
    return told(causeIn(readTail(outputFile(patient), OUTPUT_BYTES)) || "it ended without a word", launch.at);
  }
  const service = findService(install, env);
  const managed = await service?.state();
  const exitCode = managed && "exitCode" in managed ? managed.exitCode : undefined;
  const endedAt = (managed && "endedAt" in managed && managed.endedAt) || Date.now();
  const fromOutput = exitCode && causeIn((await service?.recentOutput()) ?? "");
  if (fromOutput) return told(`${fromOutput} (exit ${exitCode})`, endedAt);
  if (boot?.outcome === "startup_failed" && boot.reason) return told(boot.reason, boot.endedAt ?? 0);
  return exitCode ? told(`exit ${exitCode}`, endedAt) : undefined;
}

/** The few lines of a gateway's last start that say why it ended. */
export function causeIn(output: string): string {
  const all = stripVTControlCharacters(output)
    .split("\n")
    .map((line) => line.replace(TIME, "").trim())
    .filter((line) => line && !NOISE.test(line));
  const lines = all.slice(all.findLastIndex((line) => STEP.test(line)) + 1);
  const first = SIGNS.map((sign) => lines.findIndex((line) => sign.test(line))).find((at) => at >= 0);
  return (first === undefined ? lines.slice(-3) : lines.slice(first, first + 5)).join(" ");
}
