import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { asObject, asString, type JsonObject } from "../protocols/json.ts";
import { systemHome } from "../system/user-home.ts";
import { writeWhole } from "../system/write-whole.ts";
import { attempt } from "./attempt.ts";
import { type Target, targetOf } from "./shim.ts";

/** OpenClaw's own files. */
export interface OpenClawPackage {
  root: string;
  version: string;
  /** The script behind the `openclaw` command. */
  entry: string;
  /** The Node that the command names, if it names one. */
  node?: string;
}

/** Where the package is or was, whatever state it is in. */
export interface Location extends Target {
  command?: string;
  /** The last that was seen there. */
  version?: string;
}

const REMEMBERED = "openclaw-package.json";
const COMMAND_NAMES = ["openclaw", "openclaw.cmd", "openclaw.ps1", "openclaw.exe"];
const SERVICE_PATH = ["/usr/local/bin", "/usr/bin", "/bin"];

/** Runs nothing and never throws. Where `home` exists, the find is noted in it, for a service with a bare PATH. */
export function findPackage(home: string, env: NodeJS.ProcessEnv): OpenClawPackage | undefined {
  return attempt(() => {
    const location = locatePackage(home, env);
    const version = location && versionAt(location.root);
    if (!version) return undefined;
    attempt(() => remember(home, { ...location, version }));
    const root = realpathSync(location.root);
    return { root, version, entry: join(root, "openclaw.mjs"), node: location.node };
  });
}

/** The package that the user's command runs comes first even if it is damaged: a sound one elsewhere is no help. */
export function locatePackage(home: string, env: NodeJS.ProcessEnv): Location | undefined {
  const userHome = systemHome(env);
  const follow = (command: string): Location[] => {
    const target = targetOf(command, userHome);
    return target ? [{ ...target, command }] : [];
  };
  const isSound = ({ root }: Location): boolean => versionAt(root) !== undefined;
  const known = recall(home);
  // An update may have moved the package behind the same command.
  const remembered = known ? [...(known.command ? follow(known.command) : []), known] : [];
  const onPath = commandsIn(pathFolders(env)).flatMap(follow);
  const usual = onPath.find(({ command = "" }) => existsSync(command));
  // A service's PATH may hold an old copy that the user's own PATH hides.
  const mayBeHidden = SERVICE_PATH.includes(dirname(usual?.command ?? ""));
  const found =
    (mayBeHidden ? remembered.find((it) => isSound(it) && !isOnPath(it, env)) : undefined) ??
    usual ??
    remembered.find(({ root }) => existsSync(root)) ??
    commandsIn(commandFolders(userHome, env)).flatMap(follow).find(isSound) ??
    packageFolders(userHome, env)
      .map((folder): Location => ({ root: join(folder, "node_modules/openclaw") }))
      .find(isSound) ??
    onPath[0] ??
    known;
  return (
    found && { ...found, version: versionAt(found.root) ?? (found.root === known?.root ? known.version : undefined) }
  );
}

export function pathFolders(env: NodeJS.ProcessEnv): string[] {
  return (env.PATH ?? env.Path ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
}

/** The files that would be an `openclaw` command in these folders. They need not exist. */
export function commandsIn(folders: string[]): string[] {
  return folders.flatMap((folder) => COMMAND_NAMES.map((name) => join(folder, name)));
}

export function manifestAt(root: string): JsonObject {
  return readObject(join(root, "package.json"));
}

function versionAt(root: string): string | undefined {
  const { name, version } = manifestAt(root);
  return name === "openclaw" && typeof version === "string" ? version : undefined;
}

function isOnPath({ command = "" }: Location, env: NodeJS.ProcessEnv): boolean {
  return pathFolders(env).includes(dirname(command));
}

/** Where OpenClaw's installers and the package managers put commands. */
function commandFolders(userHome: string, env: NodeJS.ProcessEnv): string[] {
  const pnpm = [env.PNPM_HOME, join(userHome, ".local/share/pnpm"), join(userHome, "Library/pnpm")];
  return [
    join(env.OPENCLAW_PREFIX || join(userHome, ".openclaw"), "bin"),
    dirname(process.execPath),
    ...[".npm-global/bin", ".local/bin", ".nix-profile/bin"].map((folder) => join(userHome, folder)),
    ...[...pnpm, env.LOCALAPPDATA && join(env.LOCALAPPDATA, "pnpm")].flatMap((it) => (it ? [it, join(it, "bin")] : [])),
    ...(env.APPDATA ? [join(env.APPDATA, "npm")] : []),
    "/opt/homebrew/bin",
    "/home/linuxbrew/.linuxbrew/bin",
    ...SERVICE_PATH,
  ];
}

/** For managers whose command is a compiled launcher, or is on the PATH of an interactive shell alone. */
function packageFolders(userHome: string, env: NodeJS.ProcessEnv): string[] {
  const nvm = join(env.NVM_DIR || join(userHome, ".nvm"), "versions/node");
  const nvmVersions = (attempt(() => readdirSync(nvm)) ?? []).sort((a, b) =>
    b.localeCompare(a, "en", { numeric: true }),
  );
  return [
    join(env.BUN_INSTALL || join(userHome, ".bun"), "install/global"),
    join(env.VOLTA_HOME || join(userHome, ".volta"), "tools/image/packages/openclaw/lib"),
    join(dirname(process.execPath), "../lib"),
    ...nvmVersions.map((version) => join(nvm, version, "lib")),
  ];
}

function recall(home: string): Location | undefined {
  const noted = readObject(join(home, REMEMBERED));
  const [root, node, command, version] = ["root", "node", "command", "version"].map(
    (key) => asString(noted[key]) || undefined,
  );
  return root && isAbsolute(root) ? { root, node, command, version } : undefined;
}

function remember(home: string, { root, node, command, version }: Location): void {
  const text = JSON.stringify({ root, node, command, version });
  // A file of root's would be closed to the user whose home this is.
  if (text === JSON.stringify(recall(home)) || statSync(home).uid !== (process.getuid?.() ?? 0)) return;
  writeWhole(join(home, REMEMBERED), text, { mode: 0o600, fsync: false });
}

function readObject(file: string): JsonObject {
  return asObject(attempt(() => JSON.parse(readFileSync(file, "utf8"))));
}
