import type { CallResult, Outcome, Signs } from "../write.ts";
import { findLine, linesOf, wasCut } from "./evidence.ts";

/** The call's own shell speaks under its name. A script's errors begin with the script's. */
const SHELL = String.raw`^(?:\S*/)?(?:ba|da|a|k|z)?sh:`;
const NOT_FOUND = new RegExp(
  String.raw`${SHELL}(?: (?:line )?(?:\d+: )?(\S+): (?:(?:command )?not found|No such file or directory|Permission denied)|(?:\d+:)? command not found: (\S+))$`,
);
const CD_FAILED = new RegExp(String.raw`${SHELL}(?: (?:line )?\d+:)? ?cd:`);
/** A shell reads a whole line before it runs any of it. */
const FIRST_LINE_UNREAD = new RegExp(`${SHELL} (?:-c: line )?1: (?:[Ss]yntax error|unexpected EOF)`);

/** Not just any line, since a shell's start-up files may print too. */
const RESULT = /https?:\/\/|^\[?\{/;

const TASK_RUNNERS = "npm pnpm yarn bun";
const LAST_LINES = 6;

/** How the output ends when a program that must succeed first has failed. */
const EARLIER_FAILURES: [programs: string, ending: RegExp][] = [
  ["git", /^(nothing to commit|nothing added to commit|no changes added to commit|fatal: pathspec ).*$(?!\n)/m],
  [`tsc vue-tsc ${TASK_RUNNERS}`, /\berror TS\d+: .*(\n +.*)*$/],
  ["pytest", /^=* ?\d+ failed\b.* in [\d.]+s.*$(?!\n)/m],
  [`vitest ${TASK_RUNNERS}`, /^ +Tests +\d+ failed\b.*(\n +(Errors|Start at|Duration) .*)+$(?!\n)/m],
  [`jest ${TASK_RUNNERS}`, /^Tests: +\d+ failed\b.*(\n(Snapshots:|Time:|Ran all).*)+$(?!\n)/m],
  ["pnpm", /ELIFECYCLE\]?\s+(Command|Test) failed.*$/],
  ["yarn", /^error Command failed with exit code \d+\.\ninfo Visit .*$(?!\n)/m],
  ["make", /^make: \*\*\* .*$(?!\n)/m],
  ["cargo", /^error: (could not compile|test failed).*$(?!\n)/m],
];

/** Proof that the shell never ran the program: it is missing or misspelt, or one before it in an `&&` chain failed. */
export function neverStarted(signs: Signs, result: CallResult): Outcome | undefined {
  const { shellProgram, shellAlone } = signs;
  if (typeof shellProgram !== "string" || wasCut(result)) return undefined;
  const lines = printedLines(result);
  const before = result.ending === "failed" ? programsBefore(signs) : [];
  const missing = lines.find((line) => {
    const [, path = "", name = path] = NOT_FOUND.exec(line) ?? [];
    const program = name.slice(name.lastIndexOf("/") + 1);
    return (program === shellProgram && shellAlone) || (result.exitCode === 127 && before.includes(program));
  });
  const noFolder = before.includes("cd") ? findLine(lines.slice(-1), CD_FAILED) : undefined;
  const isOwnExit = signs.exitCodeShows && !signs.opaque && result.exitCode === 2;
  const unread = isOwnExit ? findLine(lines.slice(0, 1), FIRST_LINE_UNREAD) : undefined;
  const reason = missing ?? noFolder ?? unread ?? earlierFailure(signs, before, lines);
  return reason ? { is: "absent", reason } : undefined;
}

/** Whether the call may have passed the write by, though its exit code says that all went well. */
export function mayHaveSkipped(signs: Signs, result: CallResult): boolean {
  const lines = printedLines(result);
  if (!signs.successShows && programsBefore(signs).includes("cd") && findLine(lines, CD_FAILED)) return true;
  const hasSpoken = signs.othersSilent && lines.some((line) => RESULT.test(line));
  return Boolean(signs.skipsUnseen) && !hasSpoken;
}

function earlierFailure(signs: Signs, before: readonly string[], lines: readonly string[]): string | undefined {
  const tail = lines.slice(-LAST_LINES).join("\n");
  // A script may write and then build or test, and so may a later command.
  const suspects = signs.opaque
    ? []
    : before.filter((name) => !signs.workFollows || !TASK_RUNNERS.split(" ").includes(name));
  return EARLIER_FAILURES.filter(([programs]) => programs.split(" ").some((name) => suspects.includes(name)))
    .map(([, ending]) => ending.exec(tail)?.[0].trim().split("\n")[0])
    .find(Boolean);
}

function programsBefore({ shellAfter }: Signs): string[] {
  return shellAfter ? String(shellAfter).split(" ") : [];
}

export function printedLines(result: CallResult): string[] {
  return linesOf(result).filter((line) => line && !/^\(?(Command (exited with code|not found)|no output\))/.test(line));
}
