import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { attempt } from "../../openclaw/attempt.ts";
import { manifestAt } from "../../openclaw/package.ts";
import { asArray, asObject, asString } from "../../protocols/json.ts";
import { runTool } from "../../system/run-program.ts";
import { isCheckout } from "./reinstall.ts";

export interface BrokenFile {
  /** Within the package. */
  path: string;
  is: "missing" | "empty" | "unreadable" | "garbled";
}

interface Listed {
  path: string;
  size?: number;
}

/** Images leave out types, source maps and whole plugins, and the gateway runs without them. */
const NEVER_LOADED = /\.(?:d\.[mc]?ts|map|md)$/;
const PLUGIN = /^dist\/extensions\/[^/]+/;
const LAUNCHER = /^[\w-]+\.mjs$/;
const MOST_PARSED = 4;

/** By the package's own inventory. Sizes only: hashing it all would take seconds. */
export async function brokenFiles(root: string): Promise<BrokenFile[]> {
  const broken: BrokenFile[] = [];
  const changed: string[] = [];
  for (const { path, size } of listedFiles(root)) {
    const stats = attempt(() => statSync(`${root}/${path}`));
    if (!stats) {
      const [plugin] = PLUGIN.exec(path) ?? [];
      if (!plugin || existsSync(join(root, plugin))) broken.push({ path, is: "missing" });
    } else if (stats.size === 0 && size !== 0) broken.push({ path, is: "empty" });
    else if (!(stats.mode & 0o400)) broken.push({ path, is: "unreadable" });
    else if (size !== undefined && stats.size !== size && /\.m?js$/.test(path)) changed.push(path);
  }
  // People patch these files, so one that differs is broken only if it no longer parses.
  const suspects = broken.length > 0 ? [] : changed.slice(0, MOST_PARSED);
  const parses = await Promise.all(suspects.map((path) => canBeParsed(join(root, path))));
  return [...broken, ...suspects.filter((_, at) => !parses[at]).map((path): BrokenFile => ({ path, is: "garbled" }))];
}

/** Without one of these no command of OpenClaw's runs. */
export function isVital({ path }: BrokenFile): boolean {
  return path === "openclaw.mjs" || path === "dist/entry.js";
}

/** Looked for as Node does, so this holds for every manager's layout. */
export function missingDependencies(root: string): string[] {
  const { dependencies, optionalDependencies } = manifestAt(root);
  const isInstalled = (name: string, folder: string): boolean =>
    !!attempt(() => statSync(join(folder, "node_modules", name, "package.json")).size) ||
    (dirname(folder) !== folder && isInstalled(name, dirname(folder)));
  return Object.keys(asObject(dependencies)).filter(
    (name) => !(name in asObject(optionalDependencies)) && !isInstalled(name, root),
  );
}

function listedFiles(root: string): Listed[] {
  const read = (name: string): unknown[] | undefined =>
    isCheckout(root) ? undefined : attempt(() => asArray(JSON.parse(readFileSync(join(root, "dist", name), "utf8"))));
  const inventory =
    read("postinstall-content-inventory.json") ??
    (read("postinstall-inventory.json") ?? ["dist/entry.js"]).map((path) => ({ path }));
  const launchers = asArray(manifestAt(root).files).filter((name) => LAUNCHER.test(asString(name)));
  const all = [...[...new Set(["openclaw.mjs", ...launchers])].map((path) => ({ path })), ...inventory] as Listed[];
  return all.filter((entry) => typeof entry?.path === "string" && !NEVER_LOADED.test(entry.path));
}

async function canBeParsed(file: string): Promise<boolean> {
  return (await runTool(process.execPath, ["--check", file])).code !== 1;
}
