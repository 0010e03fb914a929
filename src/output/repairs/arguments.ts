import { isDeepStrictEqual } from "node:util";
import { type JsonObject, parseJson } from "../../protocols/json.ts";
import type { OfferedTool } from "../../protocols/request.ts";
import { skip } from "../../system/match-at.ts";
import { CALL_END, ENVELOPE, FILLER, JSON_FENCE } from "../markup-dialects.ts";
import { isRecord, JsonReader } from "./json-reader.ts";
import { TOOLS_WITH_OTHER_SHAPES } from "./openclaw-leniency.ts";
import { pattern } from "./patterns.ts";
import { SchemaFit } from "./schema-fit.ts";

export type CheckedArguments =
  | { text: string; repairs: ("json" | "arguments")[] }
  /** `mayPass`: the client would refuse them with an error of its own, or could read them after all. */
  | { hint: string; mayPass: boolean };

const MAX_ENCODINGS = 4;
const BEFORE = pattern`\s{0,64}(?:${JSON_FENCE}|<\|tool_call_argument_begin\|>|\[ARGS\]|<arguments>|\.?functions\.[\w.:-]{1,128})?`;
const AFTER = pattern`(?:[\s}\]),;]{1,64}|${JSON_FENCE}|${CALL_END}|${FILLER}|<\|\w{1,16}\|>|commentary|assistant|["'.\w]{1,3}$){0,16}`;
const MARKUP_IN_KEY = /<\/?(?:arg_(?:key|value)|parameter|tool_call|function)|<[|｜]/;
const SWALLOWED_KEY = /<\/(?:arg_value|parameter)>\s{0,16}<(?:arg_key>|parameter(?:=| name="))([\w-]{1,64})/;

export function checkArguments(text: string, tool: OfferedTool, forOpenClaw: boolean): CheckedArguments {
  const wrong = (what: string, mayPass: boolean): CheckedArguments => ({
    hint: `The arguments of ${tool.name} ${what}.`,
    mayPass,
  });
  const strict = text.trim() === "" ? {} : parseJson(text);
  let fitted = isRecord(strict) ? fitArguments(strict, tool, text.length, forOpenClaw) : undefined;
  const isUnchanged = fitted !== undefined && fitted.value === strict;
  if (fitted === undefined || !isUnchanged) {
    // Read anew even if it was JSON, because `JSON.parse` rounds large numbers.
    const read = readArguments(text);
    if (typeof read === "string")
      return wrong(read, read !== CUT && (strict !== undefined || /\}.{0,3}$/s.test(text.trimEnd().slice(-4))));
    fitted = fitArguments(read, tool, text.length, forOpenClaw);
  }
  if (fitted.markup !== undefined)
    return wrong(`have tool-call markup inside ${JSON.stringify(fitted.markup.slice(0, 80))}`, false);
  if (fitted.misfits.length > 0) return wrong(`do not fit its schema: ${fitted.misfits.slice(0, 8).join("; ")}`, true);
  if (isUnchanged) return { text, repairs: [] };
  return { text: JSON.stringify(fitted.value), repairs: [strict === undefined ? "json" : "arguments"] };
}

const CUT = "end before the JSON is complete";

/** The object, or what is wrong with the text. */
export function readArguments(text: string, encodings = 0): JsonObject | string {
  // Encoded twice, and then stripped of the outer quotes.
  const decoded = /^\s*\{\s*\\"/.test(text) ? parseJson(`"${text.trim()}"`) : undefined;
  if (typeof decoded === "string") return readArguments(decoded, encodings + 1);
  const reader = new JsonReader(text, skip(BEFORE, text, 0));
  let value: unknown;
  do {
    const next = reader.wholeValue();
    if (next === undefined) {
      if (reader.at >= text.length || reader.unclosed.size > 0) return CUT;
      return `are not valid JSON near ${JSON.stringify(text.slice(Math.max(0, reader.at - 30), reader.at + 30))}`;
    }
    // Servers repeat the object, or send an empty one before or after it.
    if (value === undefined || isEmpty(value)) value = next;
    else if (!isEmpty(next) && !isDeepStrictEqual(value, next)) return "are several objects; each needs its own call";
    reader.at = skip(AFTER, text, reader.at);
  } while (text[reader.at] === "{");
  if (reader.at < text.length)
    return `go on after the JSON ends, with ${JSON.stringify(text.slice(reader.at, reader.at + 30))}`;

  if (Array.isArray(value) && value.length <= 1) value = value[0] ?? null;
  if (value === null || value === "") return {};
  if (typeof value === "string" && encodings < MAX_ENCODINGS && /^\s*["{]/.test(value))
    return readArguments(value, encodings + 1);
  return isRecord(value) ? value : "must be one JSON object";
}

function isEmpty(value: unknown): boolean {
  return isRecord(value) && Object.keys(value).length === 0;
}

interface Fitted {
  value: unknown;
  misfits: string[];
  /** The key whose name or value holds markup. */
  markup: string | undefined;
}

function fitArguments(given: JsonObject, tool: OfferedTool, textLength: number, forOpenClaw: boolean): Fitted {
  const schema = new SchemaFit(tool.parameters, textLength);
  let object = given;
  let { value, misfits } = schema.fit(object);
  const inner = unwrapped(given, tool, schema);
  if (inner !== undefined && misfits.length > 0) {
    object = inner;
    ({ value, misfits } = schema.fit(inner));
  }
  const refused = misfits.filter(({ tolerated, isNull }) =>
    forOpenClaw ? !tolerated && !TOOLS_WITH_OTHER_SHAPES.has(tool.name) : !isNull,
  );
  const markup = Object.keys(object).find((key) => {
    if (MARKUP_IN_KEY.test(key)) return schema.schemasOf(key).length === 0;
    // The server missed the end of a value, which so took in the next parameter.
    const member = object[key];
    const next = typeof member === "string" ? SWALLOWED_KEY.exec(member) : null;
    if (next?.[1] === undefined || Object.hasOwn(object, next[1])) return false;
    return schema.schemasOf(next[1]).length > 0 && !/<(?:parameter|arg_)/.test(next.input.slice(0, next.index));
  });
  return { value, misfits: refused.map(({ text }) => text), markup };
}

/** The arguments inside `{"arguments": …}`, when the model wrote the whole call where its arguments belong. */
function unwrapped(object: JsonObject, tool: OfferedTool, schema: SchemaFit): JsonObject | undefined {
  const [key, ...others] = Object.keys(object).filter((one) => !(one === "name" && object.name === tool.name));
  if (key === undefined || others.length > 0 || ![...ENVELOPE.arguments, "properties", tool.name].includes(key))
    return undefined;
  const held = object[key];
  const inner = typeof held === "string" ? readArguments(held) : held;
  if (!isRecord(inner) || schema.schemasOf(key).length > 0) return undefined;
  return Object.keys(inner).every((one) => schema.schemasOf(one).length > 0) ? inner : undefined;
}
