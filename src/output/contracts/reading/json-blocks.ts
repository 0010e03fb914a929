import { isDeepStrictEqual } from "node:util";
import { parseJson } from "../../../protocols/json.ts";
import { type JsonBlock, MAX_DEPTH, pathText, stringEnd, walkJson } from "./json.ts";
import type { Span } from "./node.ts";

export interface BrokenBlock extends Span {
  error: string;
}

/** Each failure to parse costs an exception. */
const MAX_BROKEN = 100;
/** Not `[1]`, `[x]`, `[text](link)` or `{name}`: a list must hold objects or begin its line. */
const OPENING = /\{(?=\s*(?:["'“}]|\/[/*]|\w+\s?:))|\[(?=\s*\{)|^\[(?=\s*["\d[\]-])/gm;
/** What is left over if an object was closed too early, or too often. */
const OVERHANG = /^\s*(?:[}\]]|,\s*"[^"\n]*"\s?:)/;

/** Every object and list, whether bare, fenced or amid prose. Only strict JSON counts: a program may read it next. */
export function jsonBlocksIn(text: string): { blocks: JsonBlock[]; broken: BrokenBlock[] } {
  const trimmed = text.trim();
  const value = /^[[{"]/.test(trimmed) ? parseJson(trimmed) : undefined;
  if (value !== undefined) {
    const start = text.length - text.trimStart().length;
    return { blocks: [{ value, start, end: start + trimmed.length }], broken: [] };
  }
  const blocks: JsonBlock[] = [];
  const broken: BrokenBlock[] = [];
  if (!text.includes("{") && !text.includes("[")) return { blocks, broken };
  const opening = new RegExp(OPENING);
  for (let match = opening.exec(text); match && broken.length < MAX_BROKEN; match = opening.exec(text)) {
    const span = { start: match.index, end: closingOf(text, match.index) };
    span.end += OVERHANG.exec(text.slice(span.end, span.end + 200))?.[0].length ?? 0;
    opening.lastIndex = span.end;
    try {
      blocks.push({ ...span, value: JSON.parse(text.slice(span.start, span.end)) });
    } catch (error) {
      broken.push({ ...span, error: (error as Error).message });
    }
  }
  return { blocks, broken };
}

function closingOf(text: string, start: number): number {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = stringEnd(text, at) - 1;
    else if (character === "{" || character === "[") depth++;
    else if ((character === "}" || character === "]") && --depth === 0) return at + 1;
    else if (character === "`" && text.startsWith("```", at)) return at;
  }
  return text.length;
}

export interface Repeat {
  field: string;
  values: [unknown, unknown];
}

/** The keys that an object gives twice with different values. Readers disagree on which of them counts. */
export function repeatsIn(text: string, block: Span, most: number): Repeat[] | "too deep" {
  const repeats: Repeat[] = [];
  /** For each depth, the last value that ended there, and the last under each key. Objects share them. */
  const ends: number[] = [];
  const latest: Map<string, Span>[] = [];
  const valueAt = ({ start, end }: Span): unknown => JSON.parse(text.slice(start, end));
  let isTooDeep = false;
  walkJson(text, block, (path, start, end) => {
    const depth = path.length;
    isTooDeep ||= depth > MAX_DEPTH;
    if (isTooDeep || repeats.length >= most) return;
    ends[depth] = end;
    const key = path[depth - 1];
    if (typeof key !== "string") return;
    latest[depth] ??= new Map();
    const earlier = latest[depth].get(key);
    latest[depth].set(key, { start, end });
    if (!earlier || earlier.start < (ends[depth - 1] ?? 0)) return;
    const values: Repeat["values"] = [valueAt(earlier), valueAt({ start, end })];
    if (!isDeepStrictEqual(...values)) repeats.push({ field: pathText(path), values });
  });
  return isTooDeep ? "too deep" : repeats;
}
