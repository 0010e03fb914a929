import { isObject, type JsonObject, parseJson } from "../../protocols/json.ts";

/** The outermost objects, found in one pass. `isWhole` is false if one of them did not close or parse. */
export function jsonObjectsIn(text: string): { objects: JsonObject[]; isWhole: boolean } {
  const found: unknown[] = [];
  let depth = 0;
  let start = 0;
  let inString = false;
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (inString) {
      if (char === "\\") at++;
      else inString = char !== '"' && char !== "\n";
    } else if (char === '"') inString = depth > 0;
    else if (char === "{" && (depth > 0 || /^\s*"/.test(text.slice(at + 1, at + 40))))
      start = depth++ === 0 ? at : start;
    else if (char === "}" && depth > 0 && --depth === 0) found.push(parseJson(text.slice(start, at + 1)));
  }
  const objects = found.filter(isObject);
  return { objects, isWhole: depth === 0 && objects.length === found.length };
}
