import { readdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { attempt } from "../../openclaw/attempt.ts";
import { valueAt } from "../../openclaw/config/path.ts";
import type { Install } from "../../openclaw/install.ts";
import { asObject, asString, parseJson } from "../../protocols/json.ts";
import { readTail } from "../../system/tail.ts";

const TAIL_BYTES = 1024 * 1024;

export interface LogEntry {
  at: number;
  /** Such as `gateway/reload` or `channels/telegram`. Empty for plain output, which a model may have written. */
  subsystem: string;
  message: string;
}

/** The end of OpenClaw's own log, oldest first. Every `openclaw` command writes to it, not only the gateway. */
export function readLog(install: Install, config: unknown, since: number): LogEntry[] {
  const lines = logFiles(install, config).flatMap((file) => readTail(file, TAIL_BYTES).split("\n"));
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

function logFiles(install: Install, config: unknown): string[] {
  const chosen = asString(valueAt(config, ["logging", "file"]));
  if (chosen) return [expandPath(install, chosen)];
  const daily = new RegExp(`^openclaw${profilePart(install.profile)}-\\d{4}-\\d\\d-\\d\\d\\.log$`);
  const fallback = join(tmpdir(), process.getuid ? `openclaw-${process.getuid()}` : "openclaw");
  return ["/tmp/openclaw", fallback].flatMap((folder) =>
    (attempt(() => readdirSync(folder)) ?? [])
      .filter((name) => daily.test(name))
      .slice(-2)
      .map((name) => join(folder, name)),
  );
}

function profilePart(profile = "default"): string {
  if (profile.toLowerCase() === "default") return "";
  const escaped = (letter: string): string => ({ "-": "--", _: "-0" })[letter] ?? `-1${letter.toLowerCase()}`;
  return `-${profile.replace(/[^a-z0-9]/g, escaped)}`;
}
