import { execFileSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { attempt } from "../../openclaw/attempt.ts";
import type { Ward } from "../patient.ts";

const NAMES = ["Desktop", "桌面"];
const ASK_WINDOWS = "[Console]::OutputEncoding = [Text.Encoding]::UTF8; [Environment]::GetFolderPath('Desktop')";

/** A folder that exists. A server has none. */
export function findDesktop(ward: Ward, platform: NodeJS.Platform = process.platform): string | undefined {
  const home = loginHome(ward);
  const named = platform === "win32" ? windowsDesktop(ward) : xdgDesktop(ward);
  // This is how XDG says that there is no desktop.
  if (named && resolve(named) === resolve(home)) return undefined;
  const { OneDrive, OneDriveConsumer, OneDriveCommercial } = ward.env;
  // When OneDrive takes the desktop over, the old folder often stays behind, unseen.
  const parents = platform === "win32" ? [OneDrive, OneDriveConsumer, OneDriveCommercial, home] : [home];
  const usual = parents.flatMap((parent) => (parent ? NAMES.map((name) => join(parent, name)) : []));
  return [named, ...usual].find(
    (folder) => folder && isAbsolute(folder) && attempt(() => statSync(folder).isDirectory()),
  );
}

export function configHome(ward: Ward): string {
  return ward.env.XDG_CONFIG_HOME || join(loginHome(ward), ".config");
}

function loginHome({ env, install }: Ward): string {
  return (process.platform === "win32" ? env.USERPROFILE : env.HOME) || install.userHome;
}

function xdgDesktop(ward: Ward): string | undefined {
  const text = attempt(() => readFileSync(join(configHome(ward), "user-dirs.dirs"), "utf8")) ?? "";
  const [, underHome, path] = [...text.matchAll(/^\s*XDG_DESKTOP_DIR="(\$HOME)?((?:[^"\\]|\\.)*)"/gm)].at(-1) ?? [];
  if (path === undefined) return ward.env.XDG_DESKTOP_DIR;
  return (underHome ? loginHome(ward) : "") + path.replace(/\\(.)/g, "$1");
}

function windowsDesktop({ env }: Ward): string | undefined {
  const shell = join(env.SystemRoot ?? "C:\\Windows", "System32/WindowsPowerShell/v1.0/powershell.exe");
  const options = { encoding: "utf8", timeout: 5000, stdio: "pipe", windowsHide: true } as const;
  return attempt(() => execFileSync(shell, ["-NoProfile", "-NonInteractive", "-Command", ASK_WINDOWS], options).trim());
}
