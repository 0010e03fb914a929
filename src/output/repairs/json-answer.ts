import { isDeepStrictEqual } from "node:util";
import { parseJson } from "../../protocols/json.ts";
import { findJson } from "../lenient-json.ts";
import { withOriginalSpacing } from "../spacing.ts";
import { readWholeJson } from "./json-reader.ts";

/** An answer that was to be JSON, as strict JSON and nothing else. It begins with `shown`, which the client has. */
export function repairJsonAnswer(answer: string, shown: string): { text: string } | { hint: string } {
  const whole = parseJson(answer);
  if (whole !== undefined && typeof whole !== "string") return { text: answer };
  const found = findJson(answer);
  if (found === undefined && whole !== undefined) return { text: answer };
  if (found === undefined || "problem" in found) {
    return { hint: `Reply with one JSON value and nothing else: ${found?.problem.en ?? "the output holds none"}.` };
  }
  const written = answer.slice(found.start, found.end);
  // Both ways keep the digits of large numbers.
  const strict = parseJson(written) === undefined ? JSON.stringify(readWholeJson(written)) : written;
  const text = typeof whole === "string" ? whole : strict;
  if (shown === "") return { text };
  const continued = withOriginalSpacing(text, answer, shown).trimEnd();
  return {
    text: continued.startsWith(shown) && isDeepStrictEqual(parseJson(continued), found.value) ? continued : answer,
  };
}
