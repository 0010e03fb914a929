import { dirname, join, resolve } from "node:path";
import { readSmallFile } from "../shell/files.ts";

const LARGEST_PACKED_REFS = 16 * 1024 * 1024;

/** A repository read from its files, since the gateway's plugin may start no process. */
export interface Repository {
  root: string;
  /** Where git keeps this working tree's own files. */
  folder: string;
  /** The full name of the branch that is checked out. */
  head?: string;
  /** The object that `HEAD` or a full ref name points to. */
  idOf(ref: string): string | undefined;
  /** Takes a key such as `branch.main.remote`. */
  setting(key: string): string | undefined;
}

export function findRepository(folder: string): Repository | undefined {
  const dotGit = join(folder, ".git");
  const link = /^gitdir: (.+)/.exec(readSmallFile(dotGit) ?? "")?.[1];
  const own = link ? resolve(folder, link.trim()) : dotGit;
  const head = readSmallFile(join(own, "HEAD"))?.trim();
  if (head === undefined) return dirname(folder) === folder ? undefined : findRepository(dirname(folder));

  // A linked worktree has its own HEAD and shares the rest.
  const shared = resolve(own, readSmallFile(join(own, "commondir"))?.trim() ?? ".");
  const settings = readSettings(readSmallFile(join(shared, "config")) ?? "");
  // A repository that keeps its refs in a reftable has this placeholder.
  const branch = head.startsWith("ref: ") && !head.endsWith("/.invalid") ? head.slice(5) : undefined;
  const stored = (ref: string) =>
    ref.includes("..") ? undefined : (readSmallFile(join(shared, ref))?.trim() ?? packedId(shared, ref));
  return {
    root: folder,
    folder: own,
    head: branch,
    idOf(ref) {
      const id = ref !== "HEAD" ? stored(ref) : branch ? stored(branch) : head;
      return id !== undefined && isObjectId(id) ? id : undefined;
    },
    setting: (key) => settings.get(key),
  };
}

export function isObjectId(text: string): boolean {
  return /^(?:[\da-f]{40}|[\da-f]{64})$/.test(text);
}

function packedId(folder: string, ref: string): string | undefined {
  const packed = readSmallFile(join(folder, "packed-refs"), LARGEST_PACKED_REFS) ?? "";
  const at = packed.indexOf(` ${ref}\n`);
  return at < 0 ? undefined : packed.slice(packed.lastIndexOf("\n", at) + 1, at);
}

function readSettings(config: string): Map<string, string> {
  const settings = new Map<string, string>();
  let section = "";
  for (const line of config.split("\n").map((text) => text.trim())) {
    const header = /^\[([\w.-]+)(?: "(.*)")?\]/.exec(line);
    const entry = /^([\w-]+)\s*=(.*)/.exec(line);
    if (header) section = [header[1]?.toLowerCase(), header[2]].filter(Boolean).join(".");
    else if (entry)
      settings.set(`${section}.${entry[1]?.toLowerCase()}`, (entry[2] ?? "").trim().replace(/^"(.*)"$/, "$1"));
  }
  return settings;
}
