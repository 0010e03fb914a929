import type { Argument, SimpleCommand } from "../simple-command.ts";
import type { Reach } from "./gates.ts";
import type { Embedding } from "./rewrite.ts";
import type { Scope } from "./scope.ts";

/** What flows into a command. */
export interface Input extends Argument {
  /** The file that it comes from, which is read only if a write needs it. */
  file?: string;
}

type Visibility = Pick<SimpleCommand, "successShows" | "exitCodeShows" | "stdoutShows" | "stderrShows" | "repeats">;

/** Where in a command line a node stands. */
export interface Place extends Visibility {
  scope: Scope;
  /** The code that the node's positions refer to. */
  source: string;
  /** Absent if nothing can be added to that code. */
  embedding?: Embedding;
  /** The start of the shell that it runs in, if that shell can be made to report on its gates. */
  frame?: Embedding;
  reach: Reach;
  /** The same text is read once for each round of a loop or call of a function. */
  isReread: boolean;
  inBackground: boolean;
  stdin?: Input;
  /** What it prints is piped or substituted. */
  captured: boolean;
  /** Nothing runs after it. */
  isLast: boolean;
  /** The programs that must succeed for it to run at all. */
  after: readonly string[];
  /** How many shells, functions and wrappers it is inside. */
  depth: number;
}

/** A simple command with what only the recognisers of this folder need. */
export interface ShellCommand extends SimpleCommand, Pick<Place, "isLast" | "after" | "reach" | "inBackground"> {
  /** Once it has started, the whole call cannot exit with 0 unless it did. */
  successShowsIfRun: boolean;
  /** The program with its folder. */
  path: Argument;
  /** The words before wrappers were taken off. */
  written: readonly Argument[];
  /** Names a path for a target, on whichever machine it is. */
  locate(path: string): string;
  /** The file that `stdin` comes from. */
  stdinFile?: string;
  /** Where more arguments go. */
  end?: Embedding;
  /** The commands of the call that come before it. */
  earlier(): ShellCommand[];
}

export const STATUS_HIDDEN = { successShows: false, exitCodeShows: false, isLast: false } as const;
