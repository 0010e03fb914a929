import type { CallResult, Outcome, Signs } from "../write.ts";
import { findLine, linesOf, wasCut } from "./evidence.ts";

const NOT_FOUND =
  /^(?:\S*sh: (?:line )?(?:\d+: )?(\S+): (?:(?:command )?not found|No such file or directory|Permission denied)|zsh:(?:\d+:)? command not found: (\S+))$/;

/** How a program that must succeed first says, in its last line, that it failed. */
const EARLIER_FAILURES = new Map([
  ["cd", /\bcd:(\d+:)? (can't cd to |no such file or directory|.*: No such file or directory)/],
  ["git", /^(nothing to commit|nothing added to commit|no changes added to commit|fatal: pathspec )/],
  ["tsc", /\berror TS\d+: /],
  ["pytest", /^=* ?\d+ failed\b.* in [\d.]+s/],
]);

/** Proof that the shell never ran the program: it is missing, or a command before it in an `&&` chain failed. */
export function neverStarted({ shellProgram, shellAfter, shellAlone }: Signs, result: CallResult): Outcome | undefined {
  if (typeof shellProgram !== "string" || wasCut(result)) return undefined;
  const lines = linesOf(result).filter((line) => line && !/^\(?Command (exited with code|not found)/.test(line));
  const before = result.ending === "failed" && shellAfter ? String(shellAfter).split(" ") : [];
  const missing = lines.find((line) => {
    const [, path = "", name = path] = NOT_FOUND.exec(line) ?? [];
    const program = name.slice(name.lastIndexOf("/") + 1);
    return (program === shellProgram && shellAlone) || (result.exitCode === 127 && before.includes(program));
  });
  const stopped = before
    .flatMap((program) => EARLIER_FAILURES.get(program) ?? [])
    .map((sign) => findLine(lines.slice(-1), sign));
  const reason = missing ?? stopped.find(Boolean);
  return reason ? { is: "absent", reason } : undefined;
}
