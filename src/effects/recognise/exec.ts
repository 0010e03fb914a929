import { asObject, asString } from "../../protocols/json.ts";
import { type CallContext, MOST_WRITES, type Recognised, type ToolCall } from "./call.ts";
import { type FoundWrite, withNeighbourSigns, withTwinSigns } from "./neighbours.ts";
import { programWrites } from "./programs/programs.ts";
import { reachMarks } from "./reach-marks.ts";
import { simpleCommands } from "./shell/commands.ts";
import type { ShellCommand } from "./shell/place.ts";
import { asArguments, withAdditions } from "./shell/rewrite.ts";
import { Scope } from "./shell/scope.ts";
import type { CommandWrite } from "./simple-command.ts";

export function commandsOf(params: ToolCall["params"], context: Pick<CallContext, "cwd" | "env">): ShellCommand[] {
  return simpleCommands(asString(params.command), scopeOf(params, context));
}

/** The shell that an `exec` call starts in. */
export function scopeOf(params: ToolCall["params"], { cwd, env }: Pick<CallContext, "cwd" | "env">): Scope {
  const own = asObject(params.env);
  const scope = new Scope((name) => (typeof own[name] === "string" ? own[name] : env[name]));
  scope.folder = cwd ?? ".";
  scope.readable = cwd !== undefined;
  const workdir = asString(params.workdir);
  if (workdir) scope.changeFolder({ text: workdir.replace(/^~(?=\/|$)/, () => env.HOME ?? "~"), known: true });
  return scope;
}

export function recogniseExec(params: ToolCall["params"], context: CallContext): Recognised | undefined {
  const commands = commandsOf(params, context);
  const found = writesAmong(commands, context);
  if (found.length === 0) return undefined;

  const marks = reachMarks(found, params, context);
  const writes = withTwinSigns(
    withNeighbourSigns(found, commands).map((write, at) => ({
      ...write,
      signs: { ...write.signs, ...marks.signs[at] },
    })),
  );
  const extended = found.flatMap(({ extraArgs, command: { extensible, round, end } }, at) => {
    const isDue = round ? found.findIndex(({ command }) => command.end?.offset === end?.offset) === at : extensible;
    return extraArgs && end && isDue ? [{ extraArgs, place: end, at }] : [];
  });
  if (!context.mayRewrite || extended.length + marks.additions.length === 0) return { writes };
  return {
    writes,
    rewrite: (keys) => ({
      ...params,
      command: withAdditions(asString(params.command), [
        ...extended.map(({ extraArgs, place, at }) => ({ place, code: asArguments(extraArgs(keys[at] ?? "")) })),
        ...marks.additions,
      ]),
    }),
  };
}

function writesAmong(commands: readonly ShellCommand[], context: CallContext): (CommandWrite & FoundWrite)[] {
  const found: (CommandWrite & FoundWrite)[] = [];
  for (const command of commands) {
    if (found.length >= MOST_WRITES) break;
    for (const write of programWrites(command, context)) found.push({ ...write, command });
  }
  return found.slice(0, MOST_WRITES);
}
