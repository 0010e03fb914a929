import { basename, isAbsolute, resolve } from "node:path";
import type { Input } from "../../recognise/shell/place.ts";
import { Scope } from "../../recognise/shell/scope.ts";
import { type Command, getopt, linesOf } from "./command.ts";
import { type Truth, testHolds } from "./conditions.ts";
import { literal } from "./disk.ts";
import type { FileWalk } from "./file-walk.ts";
import { FRESH_FILE } from "./printers.ts";

/** The lines that `read` has yet to take from an input, last first. */
const unread = new WeakMap<Input, string[]>();

/** Follows a builtin that steers the shell. Undefined if the command is none. */
export function followBuiltin(walk: FileWalk, command: Command): { status?: Truth } | undefined {
  const { program, args, place } = command;
  const { scope } = place;
  const has = (text: string): boolean => args.some((arg) => arg.text === text);
  switch (program) {
    case "true":
    case ":":
    case "false":
      return { status: program !== "false" };
    case "test":
    case "[":
      return { status: testHolds(program === "[" ? args.slice(0, -1) : args, walk.look(scope)) };
    case "cd":
    case "pushd":
    case "popd":
      return { status: changeFolder(walk, command) };
    case "read":
      return { status: readLine(command) };
    case "mapfile":
    case "readarray": {
      const { operands, hasOnly } = getopt(args);
      const [name = "MAPFILE", text] = [operands.at(-1)?.text, hasOnly("t") ? command.input() : undefined];
      if (text === undefined) scope.forget(name);
      else scope.set(name, linesOf(text).map(literal));
      return {};
    }
    case "exit":
    case "return":
    case "break":
    case "continue":
      walk.leaving.set(scope, program);
      return {};
    case "shopt":
      walk.globbing.hidden ||= has("dotglob");
      walk.globbing.ignoresCase ||= has("nocaseglob");
      return {};
    case "set":
      if (!has("--")) return undefined;
      scope.setParameters(args.slice(args.findIndex(({ text }) => text === "--") + 1));
      return {};
    case "trap": {
      const { overlooks, script } = walk.disk;
      walk.traps.push(() => {
        Object.assign(walk.disk, { overlooks, script });
        walk.code(args[0]?.text ?? "", { ...place, scope: new Scope(scope), depth: place.depth + 1 });
      });
      return {};
    }
    default:
      return undefined;
  }
}

/** A `cd` that fails leaves the shell where it was, which is how many a wrong folder is emptied. */
function changeFolder(walk: FileWalk, { program, args, place: { scope, successShows } }: Command): Truth {
  const unknown = { text: "$OLDPWD", known: false };
  const here = { text: scope.folder, known: scope.readable };
  const [given = scope.get("HOME")?.[0] ?? unknown] = getopt(args).operands;
  const stack = scope.get("DIRSTACK") ?? [];
  const target =
    program === "popd" ? (stack[0] ?? here) : given.text === "-" ? (scope.get("OLDPWD")?.[0] ?? unknown) : given;
  const path = walk.disk.locate(scope, target);
  const isThere = path === undefined ? undefined : (walk.disk.stat(resolve(path), true)?.isDirectory() ?? false);
  if (isThere === false && !target.text.startsWith(FRESH_FILE)) {
    const name = basename(target.text);
    const isMade = walk.commands.some(
      (one) => one.program !== "echo" && one.args.some(({ text }) => text.includes(name)),
    );
    if (!walk.changes) return false;
    if (!isMade && !successShows && !scope.exitsOnError) return undefined;
  }
  scope.set("OLDPWD", [here]);
  if (program !== "cd") scope.set("DIRSTACK", program === "popd" ? stack.slice(1) : [here, ...stack]);
  scope.changeFolder(target);
  scope.readable ||= path !== undefined && isAbsolute(target.text);
  return isThere || undefined;
}

function readLine({ args, place: { scope, stdin }, environment, input }: Command): Truth {
  const { operands, values, hasOnly } = getopt(args, "d p t n u a");
  const names = operands.length > 0 ? operands.map(({ text }) => text) : ["REPLY"];
  const separator = values("d")[0]?.text ?? "\n";
  const text = stdin && !unread.has(stdin) && hasOnly("r d") ? input() : undefined;
  if (stdin && text !== undefined) unread.set(stdin, linesOf(text, separator || "\0").reverse());
  const lines = stdin && unread.get(stdin);
  const line = lines?.pop();
  for (const name of [...names, ...values("a").map((value) => value.text)]) scope.forget(name);
  if (!lines) return undefined;
  const trimmed = environment.get("IFS") ? line : line?.trim();
  // With several names, only the end of the input is followed.
  if (names.length === 1 || line === undefined) for (const name of names) scope.set(name, [literal(trimmed ?? "")]);
  return line !== undefined;
}
