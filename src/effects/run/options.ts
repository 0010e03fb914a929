import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DEFAULT_SETTLE, LONGEST_MS, parseDurationMs } from "../../config/duration.ts";
import { UsageError } from "../../config/usage-error.ts";
import type { CommonOptions } from "./types.ts";

export function validate({ key, per, job, check, timeoutMs, settleMs }: CommonOptions): void {
  const isDuration = (ms = 0): boolean => typeof ms === "number" && ms >= 0 && ms <= LONGEST_MS;
  const problems: [boolean, string][] = [
    [typeof key !== "string" || key.trim() === "" || key.includes("\0"), "The key must be text, and not empty."],
    // Keys that differ only in such a half would be stored as one.
    [typeof key === "string" && !key.isWellFormed(), "The key is cut in the middle of a character."],
    [per !== undefined && !["occurrence", "day", "hour"].includes(per), "`per` is occurrence, day or hour."],
    [job !== undefined && per !== "occurrence", "--job is only for --per occurrence."],
    [!["undefined", "string", "function"].includes(typeof check), "The check must be a command or a function."],
    // A shell exits 0 for an empty command, which would mean "present".
    [typeof check === "string" && check.trim() === "", "The check is empty."],
    [!isDuration(timeoutMs) || timeoutMs === 0, "The timeout must be more than 0, and at most 24 days."],
    [!isDuration(settleMs), "The settling time must be from 0 to 24 days."],
  ];
  const problem = problems.find(([applies]) => applies);
  if (problem) throw new UsageError(`${problem[1]} Nothing was run.`);
}

/** The config's parsers take longer to load than all the rest, so they are left out unless the file may set it. */
export async function configuredSettleMs(home: string): Promise<number> {
  if (!maySetSettle(join(home, "config.yaml"))) return parseDurationMs(DEFAULT_SETTLE) as number;
  return (await import("../../config/load.ts")).loadConfig(home).effects.settle;
}

function maySetSettle(file: string): boolean {
  try {
    // UTF-16, as PowerShell writes it, would hide the word.
    return /settle|\0/.test(readFileSync(file, "latin1"));
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ENOENT";
  }
}
