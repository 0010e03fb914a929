import type { Write } from "../write.ts";

/** One argument, after the shell's quoting. */
export interface Argument {
  /** Variables with a known value are filled in; any other expansion stays as it was written. */
  text: string;
  /** False if an expansion stayed. */
  known: boolean;
}

/** One program that a shell command runs, with wrappers such as `sudo`, `env`, `timeout` and `sh -c` taken off. */
export interface SimpleCommand {
  /** Without its folder. */
  program: string;
  args: Argument[];
  /** The command as it was written. */
  source: string;
  /** After any `cd`. Absent if unknown, or on another machine. */
  cwd?: string;
  /** The value of a variable as this program gets it, if known. */
  variable(name: string): string | undefined;
  /** A here-document, a here-string, a file, or the source of the commands that pipe into it. */
  stdin?: Argument;
  /** A file's text as this program will read it. Unknown if it is too large, or the call itself may write it first. */
  readFile(path: string): Argument;
  /** The whole call cannot exit with 0 unless this program did. */
  successShows: boolean;
  /** The whole call's exit code is this program's, whatever it is: nothing else runs that could fail. */
  exitCodeShows: boolean;
  /** What it prints reaches the caller as it is: not a pipe, a file or a substitution. */
  stdoutShows: boolean;
  stderrShows: boolean;
  /** It may run any number of times: in a loop, a function or under `xargs`. */
  repeats: boolean;
  /** Another command of the same call runs before it and may change files. */
  followsOtherWork: boolean;
  /** Whether arguments can be added: it is written in the call's own text, and runs on the call's machine. */
  extensible: boolean;
  /** Its text runs `of` times, as in a loop over listed words, so only what suits every round can be added. */
  round?: { name: string; at: number; of: number; inOrder: boolean };
}

/** A write, and what has to be added to its command. */
export interface CommandWrite {
  write: Write;
  /** Arguments to append, unquoted. Only for a command that is `extensible` or has a `round`. */
  extraArgs?(key: string): string[];
}
