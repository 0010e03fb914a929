import { readFileSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, resolve } from "node:path";
import { attempt } from "./attempt.ts";

/** What an `openclaw` command runs. The folder may be damaged, or gone. */
export interface Target {
  root: string;
  /** Where the command names its own Node. */
  node?: string;
}

const LONGEST_SHIM = 64 * 1024;
const ENTRY = /\/(?:openclaw\.mjs|dist\/(?:entry|index)\.m?js)$/;
const QUOTED = /"([^"\n]*)"|'([^'\n]*)'/g;
const WORD = /(?:"[^"\n]*"|'[^'\n]*'|[^\s"'])+/g;
const OWN_FOLDER = /^(?:\$basedir(?:_win|_abs)?|\$\{basedir\}|%~dp0|%dp0%|\$PSScriptRoot)\/?/;
const USER_HOME = /^(?:\$HOME|\$\{HOME\}|~|%USERPROFILE%)(?=\/)/;

/** Follows a link, or reads a shell or Windows script, and runs nothing. A compiled launcher tells nothing. */
export function targetOf(command: string, userHome: string): Target | undefined {
  const file = attempt(() => realpathSync(command)) ?? attempt(() => resolve(dirname(command), readlinkSync(command)));
  if (!file) return undefined;
  if (ENTRY.test(slashed(file))) return { root: rootOf(file) };
  const text = attempt(() => (statSync(file).size <= LONGEST_SHIM ? readFileSync(file, "utf8") : "")) ?? "";
  const paths = [...text.replace(/^\s*(?:#|rem\s|::).*/gim, "").matchAll(WORD)]
    .map(([word]) => slashed(word.replace(QUOTED, "$1$2")))
    .map((word) => word.replace(OWN_FOLDER, () => `${slashed(dirname(file))}/`))
    .map((word) => word.replace(USER_HOME, () => slashed(userHome)))
    .filter((word) => isAbsolute(word) && !/\$[\w{(]|%\w+%/.test(word));
  const entry = paths.findLast((path) => ENTRY.test(path));
  if (!entry) return undefined;
  // Package managers' shims name a Node beside themselves, and use the PATH's if there is none.
  const node = paths.find((path) => /^(?:node|bun)(?:\.exe)?$/.test(basename(path)) && attempt(() => statSync(path)));
  return { root: rootOf(entry), node: node && resolve(node) };
}

function rootOf(entry: string): string {
  return resolve(slashed(entry).replace(ENTRY, ""));
}

function slashed(path: string): string {
  return path.replaceAll("\\", "/");
}
