import type { JsonObject } from "../../protocols/json.ts";
import { matchAt, skip } from "../../system/match-at.ts";
import { CALL_END, FILLER, MINIMAX_MARK, PARAMETERS } from "../markup-dialects.ts";
import { readWholeJson } from "./json-reader.ts";
import { anyOf, pattern } from "./patterns.ts";
import type { SchemaFit } from "./schema-fit.ts";

const BETWEEN = pattern`(?:\s{1,64}|${FILLER}){0,8}`;
const SYNTAXES = PARAMETERS.map(({ opens, closes }) => ({
  opens,
  marks: new RegExp(pattern`(?<closer>${closes})|${opens}|${CALL_END}`, "g"),
}));
const AFTER_VALUE = pattern`${BETWEEN}(?:${anyOf(PARAMETERS.map(({ opens }) => opens))}|${CALL_END}|$)`;
/** `<city>Oslo</city>` */
const ELEMENT = /<(?<key>[\w-]{1,128})>/y;
/** A value that begins so has lost its place among the tags. */
const STRAY_TAG = /^\s{0,16}<\/?arg_(?:key|value)>/;
const TRAILING_MARK = new RegExp(`${MINIMAX_MARK.source}$`);

interface Value {
  /** Where its text ends. */
  end: number;
  /** Where its closing tag ends. */
  next: number;
}

/** Reads arguments that are written between tags. They count only if a closing tag shows that none is missing. */
export function readParameters(
  text: string,
  from: number,
  tool: string,
  schema: SchemaFit,
): { value?: JsonObject; end: number } {
  const members = new Map<string, unknown>();
  for (let at = skip(BETWEEN, text, from); ; ) {
    if (matchAt(CALL_END, text, at) || text.startsWith(`</${tool}>`, at))
      return { value: Object.fromEntries(members), end: at };
    const syntax = SYNTAXES.find(({ opens }) => matchAt(opens, text, at));
    const opening = matchAt(syntax?.opens ?? ELEMENT, text, at);
    const { key, attributes = "" } = opening?.groups ?? {};
    if (opening === null || key === undefined) return { end: at };
    const start = at + opening[0].length;
    const mayFollow = (next: string): boolean =>
      next !== key && !members.has(next) && schema.schemasOf(next).length > 0;
    const found = syntax ? endOfValue(text, start, syntax.marks, mayFollow) : endOfElement(text, start, key);
    if (found === undefined) return { end: text.length };

    const written = unpadded(text.slice(start, found.end), opening[0]);
    if (STRAY_TAG.test(written)) return { end: found.next };
    let value = attributes.includes('string="false"') ? readWholeJson(written) : undefined;
    if (value === undefined) value = attributes.includes('string="true"') ? written : schema.typed(key, written);
    if (members.has(key) && members.get(key) !== value) return { end: found.next };
    members.set(key, value);
    at = skip(BETWEEN, text, found.next);
  }
}

/** A value may hold tags of its own, and may lack its closing tag. Where both could be so, it has no end. */
function endOfValue(
  text: string,
  start: number,
  marks: RegExp,
  mayFollow: (key: string) => boolean,
): Value | undefined {
  let callEnd: Value | undefined;
  let holdsCloser = false;
  for (let mark = matchAt(marks, text, start); mark !== null; mark = matchAt(marks, text, mark.index + 1)) {
    const here = { end: mark.index, next: mark.index };
    const { closer, key } = mark.groups ?? {};
    if (closer !== undefined) {
      here.next += closer.length;
      if (matchAt(AFTER_VALUE, text, here.next)) return here;
      holdsCloser = true;
    } else if (key === undefined) {
      callEnd ??= here;
    } else {
      return holdsCloser ? undefined : (callEnd ?? (mayFollow(key) ? here : undefined));
    }
  }
  return holdsCloser ? undefined : callEnd;
}

function endOfElement(text: string, start: number, key: string): Value | undefined {
  const closer = `</${key}>`;
  const end = text.indexOf(closer, start);
  return end < 0 ? undefined : { end, next: end + closer.length };
}

/** Qwen's template puts a line break on each side of a value. All other white space is the value's own. */
function unpadded(written: string, opener: string): string {
  const value = written.replace(TRAILING_MARK, "");
  if (value.startsWith("<![CDATA[") && value.endsWith("]]>")) return value.slice(9, -3);
  if (opener.includes('string="true"')) return value;
  const padding = /^\r?\n/.exec(value)?.[0];
  if (padding === undefined && !opener.startsWith("<parameter=")) return value;
  const inner = value.slice(padding?.length);
  // An indented closing tag shows that the XML was laid out for reading.
  const isLaidOut = /\n[ \t]+$/.test(inner.slice(-64)) && !inner.trim().includes("\n");
  return isLaidOut ? inner.trim() : inner.replace(/\r?\n$/, "");
}
