import { stripVTControlCharacters } from "node:util";
import type { CallResult, Outcome, Signs } from "../write.ts";

const LONGEST_LINE = 500;
const SURELY_WHOLE = 4000;

/** The output as short plain lines, which also bounds what any pattern can cost. */
export function linesOf({ output }: CallResult): string[] {
  return output.split(/[\r\n]+/).map((line) => stripVTControlCharacters(line.slice(0, LONGEST_LINE)).trimEnd());
}

export function findLine(lines: readonly string[], pattern: RegExp): string | undefined {
  return lines.find((line) => pattern.test(line))?.trim();
}

export function confirmed(receipt?: string): Outcome {
  return receipt ? { is: "confirmed", receipt } : { is: "confirmed" };
}

/** Whether the call was cut off, or its program was killed or stopped by `timeout`. */
export function wasCut({ ending, exitCode = 0 }: CallResult): boolean {
  return ending === "cut" || exitCode === 124 || (exitCode > 128 && exitCode < 160);
}

export function unknown(result: CallResult, line?: string): Outcome {
  if (wasCut(result)) return { is: "unknown", reason: "the call was cut off before it ended" };
  const failure = result.exitCode ? `the command exited with ${result.exitCode}` : "the call failed";
  return { is: "unknown", reason: line ?? failure };
}

/** For a call that exited with 0 whatever the program did: its silence means success only if a failure would show. */
export function unlessErrorsHidden({ stderrShows }: Signs, outcome: Outcome): Outcome {
  return stderrShows ? outcome : { is: "unknown", reason: "the call hides both its errors and its exit code" };
}

/** For a program that reports its success: whether that report would be in the output, which may have lost its start. */
export function wouldShowSuccess({ quiet, stdoutShows, stderrShows }: Signs, { output }: CallResult): boolean {
  return Boolean(stdoutShows && stderrShows && !quiet) && output.length < SURELY_WHOLE;
}

/** A request may have arrived before any of these, whatever else the output says. */
export const LOST_CONTACT =
  /timed? ?out|ETIMEDOUT|ECONNRESET|EPIPE|socket hang up|connection (reset|closed|lost)|broken pipe|unexpected EOF|deadline exceeded|bad gateway|service unavailable|internal server error|超时/i;
