import type { Signs, Write } from "../write.ts";
import { onlyLooks } from "./shell/builtins.ts";
import type { ShellCommand } from "./shell/place.ts";

export interface FoundWrite {
  write: Write;
  command: ShellCommand;
}

/** A call has one output and one exit code. The signs added here tell how much of them can be put down to each write. */
export function withNeighbourSigns(found: readonly FoundWrite[], commands: readonly ShellCommand[]): Write[] {
  const work = commands.flatMap((command, at) => (mayComplain(command) ? [{ program: command.program, at }] : []));
  const lastRun = new Map(work.map(({ program, at }) => [program, at]));
  const lastWork = work.at(-1)?.at ?? -1;
  lastRun.set(
    "cd",
    commands.findLastIndex(({ program }) => program === "cd"),
  );

  return found.map(({ write, command }) => {
    const position = commands.indexOf(command);
    const alike = found.filter((other) => other.command !== command && other.command.program === command.program);
    const ref = write.signs?.ref;
    const signs: Signs = {
      ...write.signs,
      shellProgram: command.program,
      // A program that also runs later may have failed there.
      shellAfter: command.after.filter((program) => (lastRun.get(program) ?? -1) <= position).join(" "),
      shellAlone: alike.length === 0,
      workFollows: lastWork > position,
      // Work before it that may fail without stopping it.
      looseWorkPrecedes: work.some(({ program, at }) => at < position && !command.after.includes(program)),
      refGoesElsewhere:
        command.program === "git" &&
        alike.some((other) => other.write.signs?.ref === ref && other.write.target !== write.target),
    };
    return { ...write, signs };
  });
}

function mayComplain({ program, args }: ShellCommand): boolean {
  return !onlyLooks(program, args) || (program === "git" && /^(push|ls-remote)$/.test(args[0]?.text ?? ""));
}
