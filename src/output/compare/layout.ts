import { parseJson } from "../../protocols/json.ts";
import { excerpt } from "../held/describe.ts";

export const LONGEST_SHOWN = 50_000;
const DEEPEST_INDENT = 8;
const JSON_TOKEN = /"(?:[^"\\]|\\.)*"?|[{}[\],:]|\s+/g;
const JSON_START = /^\s*(?:\{\s*"|\[\s*[[{"\d-])/;
const FENCE = /^(\s*```(?:json)?\s*\n)(.*?)(\n```\s*)?$/is;

/** The start of an output without its secrets, in lines that do not depend on how the model spaced its JSON. */
export function linesOf(text: string): string[] {
  const shown = excerpt(text, LONGEST_SHOWN);
  const [, opening = "", body = shown, closing = ""] = FENCE.exec(shown) ?? [];
  // What is cut does not parse, and parsing the whole of it could take long.
  const isJson = JSON_START.test(body) && (text.length > LONGEST_SHOWN || parseJson(body) !== undefined);
  return (isJson ? opening + fieldByField(body) + closing : shown).trimEnd().split(/\r?\n/);
}

/** One field a line. Parsing it instead would round long numbers, and drop a key that is given twice. */
function fieldByField(json: string): string {
  let depth = 0;
  const newLine = (): string => `\n${"  ".repeat(Math.max(0, Math.min(depth, DEEPEST_INDENT)))}`;
  return json.replace(JSON_TOKEN, (token) => {
    if (token === ":") return ": ";
    if (token === "{" || token === "[") depth++;
    if (token === "{" || token === "[" || token === ",") return token + newLine();
    if (token !== "}" && token !== "]") return token.trim();
    depth--;
    return newLine() + token;
  });
}
