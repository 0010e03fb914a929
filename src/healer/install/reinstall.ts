import { existsSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Words } from "../../journal/causes.ts";
import { attempt } from "../../openclaw/attempt.ts";
import { type Location, manifestAt } from "../../openclaw/package.ts";
import { asString } from "../../protocols/json.ts";
import { commandLine } from "../../system/command-line.ts";
import { clawmendCommand } from "../commands.ts";
import type { Ward } from "../patient.ts";
import { realPath } from "../storage/layout.ts";
import { ownerOf } from "../storage/owner.ts";

/** The first that matches the package's path. */
const MANAGERS: [RegExp, (spec: string) => string[]][] = [
  [/^\/nix\/store\//, () => ["sudo", "nix-store", "--verify", "--check-contents", "--repair"]],
  [/\/(?:Cellar|opt)\/openclaw-cli\//, () => ["brew", "reinstall", "openclaw-cli"]],
  [/\/\.?volta\/tools\//i, (spec) => ["volta", "install", spec]],
  [/\/install\/global\/node_modules\//, (spec) => ["bun", "add", "-g", "--force", "--trust", spec]],
  [/\/global\/v?\d+\/|\/v\d+\/links\//, (spec) => ["pnpm", "add", "-g", "--force", "--allow-build=openclaw", spec]],
  [/\/yarn\/(?:data\/)?global\//i, (spec) => ["yarn", "global", "add", "--force", spec]],
];
const PROJECT_LOCKS = {
  "package-lock.json": (project: string) => ["npm", "ci", "--prefix", project],
  "pnpm-lock.yaml": (project: string) => ["pnpm", "--dir", project, "install", "--force"],
  "bun.lock": (project: string) => ["bun", "install", "--force", "--cwd", project],
};
const INSTALLERS_PREFIX = /^(.*)\/tools\/node(?:-v[\d.]+)?\/lib\/node_modules\/openclaw$/;
const VERSION = /^\d[\w.+-]*$/;

export function isCheckout(root: string): boolean {
  return existsSync(join(root, ".git")) || existsSync(join(root, "src/entry.ts"));
}

/** Installs this version where the package is or was, with the manager that put it there. */
export function reinstallLine(ward: Ward, location: Location | undefined, version = location?.version): string {
  const wanted = version && VERSION.test(version) ? version : "latest";
  const spec = `openclaw@${wanted}`;
  if (!location) return commandLine(["npm", "install", "-g", spec]);
  const root = realPath(location.root);
  const path = root.replaceAll("\\", "/");
  if (isCheckout(root))
    return ["install", "build", "ui:build"]
      .map((step) => commandLine(["pnpm", "--dir", root, step]))
      .join(process.platform === "win32" ? "; " : " && ");
  const [, prefix] = INSTALLERS_PREFIX.exec(path) ?? [];
  if (prefix) {
    const options = commandLine(["--prefix", prefix, "--version", wanted]);
    return `curl -fsSL --proto '=https' --tlsv1.2 https://openclaw.ai/install-cli.sh | bash -s -- ${options}`;
  }
  const managed = MANAGERS.find(([pattern]) => pattern.test(path));
  if (managed) return commandLine(managed[1](spec));

  const above = root.split(/[\\/]node_modules[\\/]/)[0] as string;
  const lock = Object.entries(PROJECT_LOCKS).find(([name]) => above !== root && existsSync(join(above, name)));
  if (lock && version === location.version) return commandLine(lock[1](above));
  const npmPrefix = basename(above) === "lib" ? dirname(above) : above;
  const isGlobal = basename(above) === "lib" || existsSync(join(above, "openclaw.cmd"));
  const place = above === root ? ["-g"] : [...(isGlobal ? ["-g"] : []), "--prefix", npmPrefix];
  const needsRoot = attempt(() => statSync(dirname(root)).uid) === 0 && ownerOf(ward.install).uid !== 0;
  return commandLine([
    ...(needsRoot ? ["sudo"] : []),
    "npm",
    "install",
    ...place,
    spec,
    ...(isGlobal ? scriptsFlag(root) : []),
  ]);
}

export function reinstallAdvice(ward: Ward, location: Location | undefined, version?: string): Words {
  const backup = clawmendCommand(ward.install, "backup");
  const command = reinstallLine(ward, location, version);
  return {
    en: `Run \`${backup}\`, stop the gateway, and reinstall OpenClaw. Your config and data stay. The command: ${command}`,
    zh: `请先运行 \`${backup}\` 并停止网关，然后重装 OpenClaw，配置和数据不受影响。命令：${command}`,
  };
}

/** npm has this flag from 11.16, and from 12 runs no install script without it. */
function scriptsFlag(root: string): string[] {
  const node = dirname(process.execPath);
  const version = [dirname(root), join(node, "../lib/node_modules"), join(node, "node_modules")]
    .map((folder) => asString(manifestAt(join(folder, "npm")).version))
    .find(Boolean);
  return version && version.localeCompare("11.16", "en", { numeric: true }) >= 0 ? ["--allow-scripts=openclaw"] : [];
}
