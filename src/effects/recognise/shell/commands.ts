import type { ShellCommand } from "./place.ts";
import { OWN_TEXT } from "./rewrite.ts";
import type { Scope } from "./scope.ts";
import { Walk } from "./walk.ts";

/** Every program that a shell command runs, in order. */
export function simpleCommands(source: string, scope: Scope, walk = new Walk()): ShellCommand[] {
  const shown = { successShows: true, exitCodeShows: true, stdoutShows: true, stderrShows: true, isLast: true };
  try {
    walk.code(source, {
      ...shown,
      scope,
      source,
      embedding: OWN_TEXT,
      reach: { skip: "never", gates: [], isGated: false },
      repeats: false,
      isReread: false,
      inBackground: false,
      captured: false,
      after: [],
      depth: 0,
    });
  } catch (error) {
    // Code that nests deeper than the stack still gives the commands before it.
    if (!(error instanceof RangeError)) throw error;
  }
  for (const [offset, sharing] of Map.groupBy(walk.commands, ({ end }) => end?.offset)) {
    if (offset !== undefined && sharing.length > 1) numberRounds(sharing);
  }
  return walk.commands;
}

/** One piece of text cannot carry a different key for each time that it runs. */
function numberRounds(rounds: readonly ShellCommand[]): void {
  const shapes = rounds.map(({ program, args, stdoutShows, stderrShows }) =>
    [program, stdoutShows, stderrShows, ...args.map(({ text }) => (text.startsWith("-") ? text : ""))].join(" "),
  );
  const areAlike = new Set(shapes).size === 1 && rounds.every(({ extensible, repeats }) => extensible && !repeats);
  const inOrder = !rounds.some(({ inBackground }) => inBackground);
  for (const [at, command] of rounds.entries()) {
    command.extensible = false;
    if (areAlike) command.round = { name: `${command.end?.offset} ${command.source}`, at, of: rounds.length, inOrder };
  }
}
