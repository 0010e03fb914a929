import type { Input, ShellCommand } from "../../recognise/shell/place.ts";
import { Scope } from "../../recognise/shell/scope.ts";
import { followPacking, removedByPacking } from "./archives.ts";
import { type Command, getopt } from "./command.ts";
import { literal } from "./disk.ts";
import type { FileWalk } from "./file-walk.ts";
import { followFind } from "./find/find.ts";
import { followGit, gitHarm } from "./git.ts";
import { followPackageScript, packageScript } from "./package-scripts.ts";
import { PRINTERS } from "./printers.ts";
import { OVERWRITERS, REMOVERS } from "./removers.ts";
import { followRsync, rsyncDeletes } from "./rsync.ts";
import { followCode, MAY_DELETE, mayRunDelete } from "./scripts.ts";
import { followXargs } from "./xargs.ts";

/** What a command may do to files, told from the ledger's walk, with no look at any folder. */
export function harmOf(command: ShellCommand): "delete" | "overwrite" | undefined {
  const { program, args, written } = command;
  if (REMOVERS.has(program) || (program === "rsync" && rsyncDeletes(args)) || mayRunDelete(command)) return "delete";
  if (removedByPacking(program, args) || MAY_DELETE.test(packageScript(program, args, command.cwd)?.code ?? ""))
    return "delete";
  if (program === "git") return gitHarm(args);
  // That walk follows only the first command of a `find`, and none that `clawmend run` or `shx` is given.
  const isCarrier = written.some(({ text }) => /(^|\/)(find|clawmend|shx)$/.test(text));
  if (isCarrier && written.some(({ text }) => /^-delete$|\b(rm|unlink|shred|run)\b/.test(text))) return "delete";
  return OVERWRITERS.has(program) ? "overwrite" : undefined;
}

/** Notes what the program destroys. Undefined leaves the rest to the ledger's walk. */
export function followProgram(walk: FileWalk, command: Command): { printed?: Input } | undefined {
  const { program, args, environment, place, written } = command;
  // A container that is made for the command, and is given no folder, holds nothing of the owner's.
  if (
    /^(docker|podman)$/.test(program) &&
    args[0]?.text === "run" &&
    !written.some(({ text }) => /^(-v|--volume|--mount)/.test(text))
  ) {
    return {};
  }
  (REMOVERS.get(program) ?? OVERWRITERS.get(program))?.(command);
  if (program === "git") followGit(command);
  if (program === "rsync") followRsync(command);
  if (!walk.readsOutput) return undefined;

  followPacking(command);
  followPackageScript(walk, command);
  if (program === "tee") for (const file of getopt(args).operands) walk.note(file, environment, command.input());
  if (program === "find") {
    if (args.some(({ text }) => text === "-delete")) walk.changes = {};
    return { printed: followFind(command) };
  }
  if (program === "xargs") {
    followXargs(command);
    return {};
  }
  if (program === "shx" || (program === "clawmend" && args[0]?.text === "run")) {
    const inner = args.slice(args.findIndex(({ text }) => text === "--") + 1);
    return { printed: command.runs(inner, { ...place, scope: new Scope(environment) }) };
  }
  const isKnown = program === "mktemp" || args.every(({ known }) => known);
  const text = place.captured && isKnown ? PRINTERS.get(program)?.(command) : undefined;
  return text === undefined ? followCode(walk, command) : { printed: literal(text) };
}
