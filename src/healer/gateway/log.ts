import { basename, resolve } from "node:path";
import { valueAt } from "../../openclaw/config/path.ts";
import type { Install } from "../../openclaw/install.ts";
import { asObject, asString, parseJson } from "../../protocols/json.ts";
import { readTail } from "../../system/tail.ts";
import type { Patient } from "../patient.ts";
import { configuredLog, isDailyLog, tempFoldersOf } from "../storage/disk/logs.ts";
import { pathsIn } from "../storage/layout.ts";

const TAIL_BYTES = 1024 * 1024;

export interface LogEntry {
  at: number;
  /** Such as `gateway/reload` or `channels/telegram`. Empty for plain output, which a model may have written. */
  subsystem: string;
  message: string;
}

/** The end of OpenClaw's own log, oldest first. Every `openclaw` command writes to it, not only the gateway. */
export function readLog(patient: Patient, since: number): LogEntry[] {
  const lines = logFiles(patient).flatMap((file) => readTail(file, TAIL_BYTES).split("\n"));
  return lines.flatMap((line) => {
    const { time, message, _meta, 1: second } = asObject(parseJson(line));
    const at = Date.parse(asString(time));
    if (!(at >= since)) return [];
    const subsystem = asString(asObject(parseJson(asString(asObject(_meta).name))).subsystem);
    return [{ at, subsystem, message: asString(message) || asString(second) }];
  });
}

export function expandPath({ userHome }: Install, path: string): string {
  return resolve(userHome, path.replace(/^~(?=$|[\\/])/, "."));
}

function logFiles(patient: Patient): string[] {
  const { install, config } = patient;
  const chosen = asString(valueAt(config?.data, ["logging", "file"]));
  // Where a relative path leads is a guess: good enough to read, but not to trim.
  if (chosen) return [configuredLog(patient) ?? expandPath(install, chosen)];
  return tempFoldersOf(patient).flatMap((folder) =>
    pathsIn(folder)
      .filter((file) => isDailyLog(install, basename(file)))
      .slice(-2),
  );
}
