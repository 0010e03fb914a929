import { join, resolve } from "node:path";
import { asObject, asString, parseJson } from "../../../protocols/json.ts";
import { PACKAGE_MANAGERS } from "../../recognise/programs/tasks.ts";
import { readSmallFile } from "../../recognise/shell/files.ts";
import { Scope } from "../../recognise/shell/scope.ts";
import type { Argument } from "../../recognise/simple-command.ts";
import { foldersOf } from "../../trash/paths.ts";
import { type Command, getopt } from "./command.ts";
import { literal } from "./disk.ts";
import type { FileWalk } from "./file-walk.ts";
import { isRoutine } from "./scripts.ts";

/** What `npm run NAME` or `yarn NAME` runs, and where. A build or a test clears only its own output, and is not read. */
export function packageScript(
  program: string,
  args: readonly Argument[],
  cwd: string | undefined,
): { code: string; folder: string } | undefined {
  if (!PACKAGE_MANAGERS.has(program) || !cwd) return undefined;
  const { operands, values, has } = getopt(args, "C prefix dir cwd");
  const isExplicit = /^run(-script)?$/.test(operands[0]?.text ?? "");
  const name = operands[isExplicit ? 1 : 0]?.text;
  if (!name || (program === "npm" && !isExplicit) || isRoutine(name)) return undefined;
  if (has("w", "workspace", "workspaces", "r", "F", "filter")) return undefined;
  const start = resolve(cwd, values("C", "prefix", "dir", "cwd")[0]?.text ?? ".");
  for (const folder of [start, ...foldersOf(start)]) {
    const manifest = readSmallFile(join(folder, "package.json"));
    if (manifest !== undefined)
      return { code: asString(asObject(asObject(parseJson(manifest)).scripts)[name]), folder };
  }
  return undefined;
}

export function followPackageScript(walk: FileWalk, { program, args, environment, place, disk }: Command): void {
  const script = packageScript(program, args, environment.readable ? environment.folder : undefined);
  if (!script?.code) return;
  const scope = new Scope(environment, true);
  scope.changeFolder(literal(script.folder));
  // The package manager sets variables of its own.
  const { overlooks } = disk;
  disk.overlooks = "all";
  walk.code(script.code, { ...place, scope, embedding: undefined, repeats: false, depth: place.depth + 1 });
  disk.overlooks = overlooks;
}
