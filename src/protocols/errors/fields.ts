import { parseJson } from "../json.ts";
import { errorFrame } from "./frames.ts";

/** One value of an error body. Text outside any JSON has the key `message`. */
export interface Field {
  /** Lower case with no separators, so that `error_msg` and `errorMsg` are one key. */
  key: string;
  value: string;
}

export interface Fields {
  fields: Field[];
  /** Whether part of the body was left out as a copy of the prompt or of the model's output. */
  echoes: boolean;
}

const MAX_BODY_CHARS = 8 * 1024 * 1024;
const MAX_STRING_CHARS = 64 * 1024;
const MAX_VALUE_CHARS = 4000;
const MAX_NODES = 2000;
const MAX_ITEMS = 20;
const MAX_DEPTH = 16;
const MAX_NESTED_PARSES = 16;

const ECHO_KEY =
  /^(?:failedgeneration|flaggedinput|inputs?|outputs?|outputtext|instructions|tools|toolcalls|toolchoice|messages|prompt|system|contents?|delta|text|arguments|reasoning(?:content|details)?|thinking|request|requestbody|payload|user|ctx|usage|previouserrors|stack|traceback)$/;

/** Where a sentence starts to quote the request or the reply: Python reprs, pydantic, and the local servers' parsers. */
const ECHO_MARK =
  /["'](?:input|failed_generation|flagged_input|messages|content|prompt|instructions|output)\\{0,3}["']: ?(?:[[{]|\\{0,3}["'])|input_value=|\braw=['"]|(?<=parse input at pos \d{1,9}):|last read: |Request body:|\nMessages: /;

interface Walk extends Fields {
  nodesLeft: number;
  parsesLeft: number;
}

/** Flattens JSON, an event stream, HTML or plain text into what the provider said itself. */
export function readFields(body: string): Fields {
  const walk: Walk = { fields: [], echoes: false, nodesLeft: MAX_NODES, parsesLeft: MAX_NESTED_PARSES };
  const text = body.slice(0, MAX_BODY_CHARS).trim();
  const json = parseEmbedded(text);
  const frame = json === undefined ? errorFrame(text) : undefined;
  visit(walk, "message", frame === undefined ? (json ?? text) : (parseEmbedded(frame) ?? frame), 0);
  return { fields: walk.fields, echoes: walk.echoes || frame !== undefined };
}

function visit(walk: Walk, key: string, value: unknown, depth: number): void {
  if (depth > MAX_DEPTH || walk.nodesLeft-- <= 0) return;
  if (typeof value === "string") visitString(walk, key, value.slice(0, MAX_STRING_CHARS), depth);
  else if (typeof value === "number") walk.fields.push({ key, value: String(value) });
  else if (Array.isArray(value)) for (const item of value.slice(0, MAX_ITEMS)) visit(walk, key, item, depth + 1);
  else if (isObjectOrArray(value)) visitObject(walk, key, value, depth);
}

function visitObject(walk: Walk, key: string, object: Record<string, unknown>, depth: number): void {
  // A failed Responses reply repeats the whole request, the caller's own metadata included.
  if (object.object === "response" || (key === "response" && "error" in object)) {
    walk.echoes = true;
    visit(walk, "error", object.error, depth + 1);
    return;
  }
  for (const name of Object.keys(object).slice(0, MAX_NODES)) {
    const childKey = name.slice(0, 64).toLowerCase().replace(/[_-]/g, "");
    if (ECHO_KEY.test(childKey)) walk.echoes = true;
    else visit(walk, childKey, object[name], depth + 1);
  }
}

/** Gateways put the upstream's JSON in a string, often between sentences of their own. */
function visitString(walk: Walk, key: string, text: string, depth: number): void {
  const start = text.indexOf("{");
  const end = text.lastIndexOf("}") + 1;
  const echoAt = text.search(ECHO_MARK);
  const mayNest = start >= 0 && end > start && (echoAt < 0 || start < echoAt) && walk.parsesLeft-- > 0;
  const nested = mayNest ? parseEmbedded(text.slice(start, end)) : undefined;
  if (nested !== undefined) {
    addText(walk, key, `${text.slice(0, start)} ${text.slice(end)}`);
    visit(walk, key, nested, depth + 1);
  } else addText(walk, key, text);
}

function addText(walk: Walk, key: string, text: string): void {
  const echoAt = text.search(ECHO_MARK);
  if (echoAt >= 0) walk.echoes = true;
  const own = echoAt < 0 ? text : text.slice(0, echoAt);
  const pageAt = own.search(/<(?:!doctype|html|head|body|title|h1)\b/i);
  const visible = pageAt < 0 ? own : `${own.slice(0, pageAt)}\n${pageText(own)}`;
  const value = unescapeText(visible.slice(0, MAX_VALUE_CHARS)).trim();
  if (value) walk.fields.push({ key, value });
}

/** Escapes survive in JSON that was cut short, and in JSON quoted as a Python string. */
function unescapeText(text: string): string {
  return text
    .replace(/\\{1,4}u([0-9a-f]{4})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)))
    .replace(/\\{1,4}n/g, " ")
    .replace(/\\{1,8}(?=["'])/g, "");
}

/** A page's title and headings. The rest is menus, scripts and advice that names every possible cause. */
function pageText(html: string): string {
  const headings = html.matchAll(/<(?:title|h1|h2)\b[^<>]{0,200}>(?:\s{0,40}<span[^<>]{0,200}>)?([^<]{1,300})/gi);
  return Array.from(headings, (heading) => heading[1]?.trim()).join("\n");
}

function parseEmbedded(text: string): unknown {
  return /^["[{]/.test(text) ? parseJson(text) : undefined;
}

function isObjectOrArray(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}
