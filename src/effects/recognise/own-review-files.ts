import { posix } from "node:path";
import { TOKENS_FILE } from "../../access/roles.ts";
import { matchesGlob } from "../../config/wildcard.ts";

/** Known by their name, in any folder. */
const NAMED = ["clawmend.sqlite", TOKENS_FILE];
/** It holds the database's password, with which anything can be decided. */
const SECRET = "database.url";
/** Ours only in the home, since other programs use such names. */
const IN_HOME = ["config.yaml", SECRET, "database.private"];

export interface OwnFiles {
  /** Whether the text is worth a closer look. */
  mayConcern(text: string): boolean;
  /** `text` is a path, which starts from `cwd`, or code that holds one. */
  areIn(text: string, cwd?: string): boolean;
  /** Whether the folder that a path starts from can make it one of them. */
  dependsOnFolder(path: string): boolean;
  isInHome(path: string, cwd?: string): boolean;
  secretIsIn(text: string, cwd?: string): boolean;
}

/** The files that say who may decide, and what has been decided. */
export function ownFiles(home: string): OwnFiles {
  const folders = [".clawmend", "CLAWMEND_HOME", "CLAWMEND_HOME}", "CLAWMEND_HOME%", slashed(home)];

  function inHome(text: string, cwd: string | undefined, names: string[]): boolean {
    const plain = plainOf(text);
    if (folders.some((folder) => names.some((name) => plain.includes(`${folder}/${name}`)))) return true;
    const { dir, base } = posix.parse(posix.join(plain.startsWith("/") ? "" : slashed(cwd ?? ""), plain));
    return folders.some((folder) => dir.endsWith(folder)) && mayName(base, names);
  }

  const isInHome: OwnFiles["isInHome"] = (path, cwd) => inHome(path, cwd, [...NAMED, ...IN_HOME]);
  return {
    isInHome,
    dependsOnFolder: (path) => mayName(posix.basename(plainOf(path)), [...NAMED, ...IN_HOME]),
    mayConcern: (text) => /clawmend/i.test(text) || text.includes(home),
    areIn: (text, cwd) => NAMED.some((name) => text.includes(name)) || isInHome(text, cwd),
    secretIsIn: (text, cwd) => inHome(text, cwd, [SECRET]),
  };
}

function mayName(base: string, names: string[]): boolean {
  const glob = base.slice(0, 255).replace(/[{[].*[}\]]|\?/g, "*");
  return names.some((name) => matchesGlob(glob, name));
}

function plainOf(text: string): string {
  return slashed(text).replace(/["']/g, "");
}

function slashed(path: string): string {
  return path.replace(/\\+/g, "/");
}
