import { isAbsolute, join } from "node:path";
import { asString } from "../../../protocols/json.ts";
import { isWithin } from "../../../system/is-within.ts";
import type { CallContext, ToolCall } from "../../recognise/call.ts";
import { commandsOf, scopeOf } from "../../recognise/exec.ts";
import { simpleCommands } from "../../recognise/shell/commands.ts";
import type { Scope } from "../../recognise/shell/scope.ts";
import { Disk, type Loss, literal, type Unknown } from "./disk.ts";
import { FileWalk } from "./file-walk.ts";
import { harmOf } from "./programs.ts";
import { followWindows, mayDeleteOnWindows } from "./windows.ts";

/** The walk holds the gateway's thread. */
const LONGEST_WALK_MS = { delete: 2000, overwrite: 200 };
const REPLACES_FILE = /(?<![>=-])>(?![>&]|\s*\/dev\/)/;
const PATCH_DELETE = /^\s*\*\*\* Delete File: (.*\S)/gm;

/** Where a call runs. */
export interface Ground extends Pick<CallContext, "cwd" | "env"> {
  /** A machine whose files cannot be read. */
  host?: string;
  /** Where a sandbox sees `cwd`. Its other files are its own. */
  mount?: string;
  shell?: "powershell";
}

export interface Targets {
  losses: Loss[];
  unknown: Unknown[];
}

/** What a call is about to delete or overwrite. Undefined, with no look at any folder, for most calls. */
export function targetsOf({ tool, params }: ToolCall, ground: Ground): Targets | undefined {
  if (tool === "exec" || tool === "bash") return ofCommand(params, ground);
  if (tool !== "write" && tool !== "apply_patch") return undefined;
  const deleted = Array.from(asString(params.input ?? params.command).matchAll(PATCH_DELETE), ([, path = ""]) => path);
  if (tool === "apply_patch" && deleted.length === 0) return undefined;
  return follow({}, ground, "delete", (disk, scope) => {
    // A patch's move refuses to replace a file, and so loses none.
    if (tool === "write")
      for (const path of spellings(asString(params.path ?? params.file_path), ground))
        disk.overwrite(scope, literal(path));
    else for (const path of deleted.flatMap((one) => spellings(one, ground))) disk.delete(scope, literal(path), "file");
  });
}

function ofCommand(params: ToolCall["params"], ground: Ground): Targets | undefined {
  const source = asString(params.command);
  if (ground.shell && mayDeleteOnWindows(source)) {
    return follow(params, ground, "delete", (disk, scope) => followWindows(source, "powershell", { disk, scope }));
  }
  const harms = commandsOf(params, ground).map(harmOf);
  const harm = harms.includes("delete") ? "delete" : "overwrite";
  if (!harms.includes(harm) && !REPLACES_FILE.test(source)) return undefined;
  return follow(params, ground, harm, (disk, scope) => {
    const walk = new FileWalk(disk, harm === "delete");
    simpleCommands(source, scope, walk);
    walk.runTraps();
  });
}

function follow(
  params: ToolCall["params"],
  ground: Ground,
  harm: keyof typeof LONGEST_WALK_MS,
  work: (disk: Disk, scope: Scope) => void,
): Targets {
  const disk = new Disk(performance.now() + LONGEST_WALK_MS[harm], toHost(ground));
  const scope = scopeOf(params, ground);
  const workdir = asString(params.workdir);
  if (isAbsolute(workdir)) Object.assign(scope, { folder: workdir, readable: true });
  if (ground.host) Object.assign(scope, { host: ground.host, readable: false });
  try {
    work(disk, scope);
  } catch (error) {
    if (harm === "delete") disk.cannotTell(scope, `$(${(error as Error).message})`);
  }
  return { losses: disk.losses, unknown: disk.unknown };
}

function toHost({ mount, cwd }: Ground): ((path: string) => string) | undefined {
  if (!mount || !cwd) return undefined;
  return (path) =>
    isWithin(mount, path)
      ? cwd + path.slice(mount.length)
      : isWithin(cwd, path)
        ? path
        : join("/dev/null", path.replaceAll("..", ""));
}

/** OpenClaw's file tools take `~/notes.md`, and `@notes.md` for `notes.md`. */
function spellings(path: string, { env }: Ground): string[] {
  return [...new Set([path, path.replace(/^@/, "")])].map((one) =>
    one.replace(/^~(?=[\\/]|$)/, () => env.HOME ?? env.USERPROFILE ?? "~"),
  );
}
