import { dirname, resolve } from "node:path";
import JSON5 from "json5";
import { readTextFile } from "../../config/text-file.ts";
import { UsageError } from "../../config/usage-error.ts";
import { isObject } from "../../protocols/json.ts";
import { depthReached, formatPath, isWithin, type Path } from "./path.ts";
import { nodeAt } from "./syntax.ts";

/** The text of each file, by its path. */
export type Texts = ReadonlyMap<string, string>;

/** `openclaw.json` and the files that it includes. */
export interface ConfigDocument {
  root: string;
  texts: Texts;
  /** With includes merged, and `${VARIABLES}` still as written. */
  data: Record<string, unknown>;
  /** Each file and where it is included. Later ones override earlier ones. */
  layers: { file: string; mount: Path; own: unknown }[];
}

/** Files that `known` lacks are read from disk. */
export function loadDocument(root: string, known: Texts = new Map()): ConfigDocument {
  const texts = new Map(known);
  const layers: ConfigDocument["layers"] = [];

  function loadFile(file: string, mount: Path, chain: string[]): unknown {
    if (chain.includes(file)) throw new UsageError(`${chain.at(-1)}: $include: ${file} includes itself`);
    const text = texts.get(file) ?? readTextFile(file);
    texts.set(file, text);
    const own = parseText(text, file);
    const data = expand(own, mount, [...chain, file]);
    layers.push({ file, mount, own });
    return data;
  }

  function expand(value: unknown, path: Path, chain: string[]): unknown {
    if (Array.isArray(value)) return value.map((item) => expand(item, [...path, { id: String(item?.id) }], chain));
    if (!isObject(value)) return value;
    const { $include, ...siblings } = value;
    const folder = dirname(chain.at(-1) as string);
    const included = [$include ?? []].flat().map((name) => loadFile(resolve(folder, String(name)), path, chain));
    const own = Object.entries(siblings).map(([key, child]) => [key, expand(child, [...path, key], chain)]);
    return (included.length > 0 && own.length === 0 ? included : [...included, Object.fromEntries(own)]).reduce(merge);
  }

  const data = loadFile(root, [], []);
  if (!isObject(data)) throw new UsageError(`${root}:1: top level: expected an object`);
  return { root, texts, data, layers };
}

/** The file that holds this setting, or its nearest parent, and the path within that file. */
export function locate({ layers }: ConfigDocument, path: Path): { file: string; path: Path } {
  const places = layers
    .filter(({ mount }) => isWithin(path, mount))
    .map(({ file, mount, own }) => {
      const inner = path.slice(mount.length);
      return { file, path: inner, depth: mount.length + depthReached(own, inner) };
    });
  // A new key goes into the included file: OpenClaw's own writer refuses a section with keys beside its `$include`.
  const best =
    places.findLast(({ depth }) => depth === path.length) ??
    places.reduce((a, b) => ((b.depth - a.depth || a.path.length - b.path.length) >= 0 ? b : a));
  return { file: best.file, path: best.path };
}

/** `file:line` of a setting, or of its nearest parent. */
export function whereIs(document: ConfigDocument, path: Path): string {
  const place = locate(document, path);
  const text = document.texts.get(place.file) ?? "";
  const node = nodeAt(text, place.path.slice(0, depthReached(JSON5.parse(text), place.path)));
  const line = text.slice(0, node?.start).split("\n").length;
  return `${place.file}:${line}`;
}

export function configError(document: ConfigDocument, path: Path, problem: string): UsageError {
  return new UsageError(`${whereIs(document, path)}: ${formatPath(path)}: ${problem}`);
}

function parseText(text: string, file: string): unknown {
  try {
    return JSON5.parse(text);
  } catch (error) {
    const { lineNumber, columnNumber, message } = error as Error & { lineNumber: number; columnNumber: number };
    const lines = text.split("\n").slice(0, lineNumber);
    const upToError = [...lines.slice(0, -1), lines.at(-1)?.slice(0, columnNumber)].join("\n");
    const key = [...upToError.matchAll(/(?:^|[{,])\s*["']?([a-z_$][\w$-]*)["']?\s*:/gim)].at(-1)?.[1];
    const problem = message.replace(/^JSON5: | at \d+:\d+$/g, "");
    throw new UsageError(`${file}:${lineNumber}: ${key ? `after ${key}: ` : ""}${problem}`);
  }
}

function merge(base: unknown, over: unknown): unknown {
  if (Array.isArray(base) && Array.isArray(over)) return [...base, ...over];
  if (!isObject(base) || !isObject(over)) return over;
  return { ...base, ...Object.fromEntries(Object.entries(over).map(([key, child]) => [key, merge(base[key], child)])) };
}
