import { readFileSync, statSync } from "node:fs";
import { join, relative, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import type { Repository } from "../../recognise/programs/git-repository.ts";
import { readSmallFile } from "../../recognise/shell/files.ts";
import { TooMuch } from "./disk.ts";

const LARGEST_INDEX = 32 * 1024 * 1024;
const EXTENDED = 0x4000;

/** A tracked file as git last saw it. */
export interface Tracked {
  size: number;
  mtimeMs: number;
}

/** By path from the root, with slashes. The format is git's `gitformat-index`, versions 2 to 4. */
export function readIndex({ folder, setting }: Repository): Map<string, Tracked> {
  const file = join(folder, "index");
  const tracked = new Map<string, Tracked>();
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) return tracked;
  if (stats.size > LARGEST_INDEX) throw new TooMuch();
  const index = readFileSync(file);
  const isPacked = index.readUInt32BE(4) === 4;
  const flagsOffset = 40 + (setting("extensions.objectformat") === "sha256" ? 32 : 20);
  let name = Buffer.alloc(0);
  for (let left = index.readUInt32BE(8), start = 12; left > 0; left--) {
    let at = start + flagsOffset + (index.readUInt16BE(start + flagsOffset) & EXTENDED ? 4 : 2);
    let dropped = isPacked ? -1 : name.length;
    for (let more = isPacked; more; more = index.readUInt8(at++) > 127)
      dropped = (dropped + 1) * 128 + (index.readUInt8(at) & 127);
    const end = index.indexOf(0, at);
    name = Buffer.concat([name.subarray(0, name.length - dropped), index.subarray(at, end)]);
    const mtimeMs = index.readUInt32BE(start + 8) * 1000 + index.readUInt32BE(start + 12) / 1e6;
    tracked.set(name.toString(), { size: index.readUInt32BE(start + 36), mtimeMs });
    start = isPacked ? end + 1 : start + ((end - start + 8) & ~7);
  }
  return tracked;
}

export function nameIn({ root }: Repository, path: string): string {
  return relative(root, path).replaceAll(sep, "/");
}

/** Whether the repository's own rules ignore a name. A folder's ends in a slash. */
export function ignoredIn({ root, folder }: Repository): (name: string) => boolean {
  const rules = new Map<string, Ignore>();
  function rulesOf(prefix: string): Ignore {
    const files = [...(prefix ? [] : [join(folder, "info/exclude")]), join(root, prefix, ".gitignore")];
    const read = () =>
      ignore({ ignorecase: false, allowRelativePaths: true }).add(
        files.map((file) => readSmallFile(file) ?? "").join("\n"),
      );
    if (!rules.has(prefix)) rules.set(prefix, read());
    return rules.get(prefix) as Ignore;
  }
  return (name) => {
    const prefixes = ["", ...Array.from(name.matchAll(/\/(?=.)/gs), ({ index }) => name.slice(0, index + 1))];
    const verdicts = prefixes.map((prefix) => rulesOf(prefix).test(name.slice(prefix.length)));
    return verdicts.findLast(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
  };
}
