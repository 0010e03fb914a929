import type { Signs, Write } from "../write.ts";
import { onlyLooks, printsNothing } from "./shell/builtins.ts";
import type { ShellCommand } from "./shell/place.ts";

const MOST_TWINS = 30;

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

  const speakers = commands.filter(({ program, args }) => !printsNothing(program, args));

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
      ...(command.reach.skip === "unseen" && {
        skipsUnseen: true,
        successShowsIfRun: command.successShowsIfRun,
        othersSilent: speakers.every((other) => other === command),
      }),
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

/** Gives each write the signs of the same write elsewhere in the call, as in `send || send`. */
export function withTwinSigns(writes: readonly Write[]): Write[] {
  return writes.map((write) => {
    const isTwin = (other: Write) =>
      other !== write &&
      other.target === write.target &&
      other.intent === write.intent &&
      other.payload === write.payload;
    const twins = writes
      .filter(isTwin)
      .slice(0, MOST_TWINS)
      .map(({ signs }) => signs);
    return twins.length > 0 ? { ...write, signs: { ...write.signs, twins: JSON.stringify(twins) } } : write;
  });
}

function mayComplain({ program, args }: ShellCommand): boolean {
  return !onlyLooks(program, args) || (program === "git" && /^(push|ls-remote)$/.test(args[0]?.text ?? ""));
}
