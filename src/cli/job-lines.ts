import { oneLine } from "../journal/one-line.ts";
import type { UnguardedJob } from "../status/unguarded-jobs.ts";
import { indented } from "./print.ts";

const LONGEST_NAME = 80;

export function jobLines(jobs: readonly UnguardedJob[] | null): string[] {
  if (jobs === null) return ["  OpenClaw's cron jobs cannot be read, so any command or script job may be unguarded."];
  return indented(jobs.flatMap(linesOf));
}

function linesOf({ id, name, problem, command = "", wrapped = "", edit }: UnguardedJob): string[] {
  const title = `${oneLine(name, LONGEST_NAME)} (${oneLine(id)})`;
  if (problem === "fixed_key") {
    const advice = "Add --per occurrence to its `clawmend run`:";
    return [`${title}: its key never changes, so it runs once and never again. ${advice}`, `  ${oneLine(command)}`];
  }
  if (problem === "script") {
    const advice = "Run each command that writes under a key of its own:";
    return [`${title}: OpenClaw does not report how a script's tool calls end. ${advice}`, `  ${oneLine(wrapped)} …`];
  }
  // A command of several lines would be another command on one, and the edit has it exactly.
  const readable = edit && oneLine(wrapped) !== wrapped ? [] : [`use:     ${oneLine(wrapped)}`];
  const how = edit ? `to set:  ${edit}` : "Put its secrets back, and set it with `openclaw cron edit`.";
  return [`${title}: a retry would run its command again.`, ...indented([...readable, how])];
}
