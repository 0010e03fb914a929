import { isDeepStrictEqual } from "node:util";
import type { Words } from "../journal/causes.ts";
import { parseJson } from "../protocols/json.ts";
import { isAt, matchAt, skip } from "../system/match-at.ts";
import { JsonReader } from "./repairs/json-reader.ts";

export type FoundJson = { value: unknown; start: number; end: number } | { problem: Words };

const REASONING = /\s*<(think|thinking)>[\s\S]*?<\/\1>/y;
const FENCE_OR_BRACKET = /^[ \t]{0,16}(?<fence>`{3,32}|~{3,32})[ \t]?(?<language>[\w+#-]*)[^`\n{[]{0,80}$|[{[]/gm;
const JSON_LANGUAGE = /^(?:json\w*|text|txt|)$/i;
/** Code in these counts only if it begins with the value. */
const OPENS_SCRIPT = /(?<=```(?:python|py|js|javascript)\r?\n)/iy;
/** Prose has brackets too. What begins like this was meant as JSON, so it is a problem if it cannot be read. */
const MEANT_AS_JSON =
  /(?:\[\s{0,64}){0,8}\{{1,2}\s{0,64}(?:["'“][^\n"'”]{0,128}(?:["'”] ?[:：]|$)|$)|\[\s{0,64}"[^\n"]{0,128}",/y;
const STARTS_LINE = /(?<=(?:^|\n|```(?:json)?)[ \t\uFEFF]{0,16})/iy;
const ENDS_LINE = /[ \t]*(?:$|[\r\n]|```)/y;
const AFTER_COLON = /(?<=[:：] ?)/y;
const SKETCH = /.{0,400}[}\]][^\n,{[]{0,200}$/my;
/** An object that was closed too early. */
const MORE_MEMBERS = /\s{0,64},\s{0,64}"[^\n"]{0,128}" ?:/y;

const SEVERAL: Words = { en: "the output holds more than one JSON value", zh: "输出中有多个不同的 JSON 值" };
const CUT: Words = { en: "the JSON ends before it is complete", zh: "JSON 不完整，中途结束了" };

/**
 * The one JSON object or array in a text: bare, fenced or amid prose. A value on lines of its own is preferred to one
 * inside a sentence. Damage that leaves one reading is overlooked, so the text from `start` to `end` may not be strict.
 */
export function findJson(text: string): FoundJson | undefined {
  const trimmed = text.trim();
  let whole = /^[{["]/.test(trimmed) ? parseJson(trimmed) : undefined;
  if (typeof whole === "string") whole = /^\s*[{[]/.test(whole) ? parseJson(whole) : undefined;
  const lead = text.length - text.trimStart().length;
  if (whole !== undefined) return { value: whole, start: lead, end: lead + trimmed.length };

  let apart: FoundJson | undefined;
  let inline: FoundJson | undefined;
  let previousEnd = 0;
  let fence = "";
  let inOtherCode = false;
  for (let at = skip(REASONING, text, 0); ; ) {
    const mark = matchAt(FENCE_OR_BRACKET, text, at);
    if (mark === null) return apart ?? inline;
    const start = mark.index;
    at = start + mark[0].length;
    const { fence: run, language = "" } = mark.groups ?? {};
    if (run !== undefined) {
      if (fence === "") [fence, inOtherCode] = [run, !JSON_LANGUAGE.test(language)];
      else if (run.startsWith(fence) && language === "") [fence, inOtherCode] = ["", false];
      continue;
    }
    if (inOtherCode && !isAt(OPENS_SCRIPT, text, start)) continue;

    const reader = new JsonReader(text, start);
    const value = reader.wholeValue();
    const end = reader.at;
    at = Math.max(at, end);
    const startsLine = isAt(STARTS_LINE, text, start);
    const meant = isAt(MEANT_AS_JSON, text, start);
    if (value === undefined || isAt(MORE_MEMBERS, text, end)) {
      const isCut = end >= lead + trimmed.length || reader.unclosed.size > 0;
      if (!meant && !(startsLine && (fence !== "" || (isCut && start === lead)))) continue;
      if (!startsLine && apart) return apart;
      const problem = { problem: isCut ? CUT : brokenAt(text, end) };
      // What follows may be the inside of the broken value, unless that was a sketch within one sentence.
      const sentenceEnd = skip(SKETCH, text, start);
      if (startsLine || sentenceEnd < at || (inline && "problem" in inline)) return problem;
      [inline, at] = [problem, sentenceEnd];
      continue;
    }
    const endsLine = isAt(ENDS_LINE, text, end);
    const isAll = start === lead && end === lead + trimmed.length;
    // `[1]` on a line of Markdown is a footnote, and `[ ]` a box to tick.
    const isData = meant || fence !== "" || isAll || /[,:]/.test(text.slice(start, end));
    if (!isData || !(meant || (endsLine && (startsLine || isAt(AFTER_COLON, text, start))))) continue;
    const found = { value: parseJson(text.slice(start, end)) ?? parseJson(JSON.stringify(value)), start, end };
    if (startsLine || (apart && text.slice(previousEnd, start).trim().length < 2)) apart = oneOf(apart, found);
    else inline = oneOf(inline, found);
    previousEnd = end;
  }
}

function oneOf(earlier: FoundJson | undefined, later: FoundJson & { value: unknown }): FoundJson {
  if (earlier === undefined) return later;
  return "value" in earlier && isDeepStrictEqual(earlier.value, later.value) ? earlier : { problem: SEVERAL };
}

function brokenAt(text: string, at: number): Words {
  const line = text.slice(0, at).split("\n").length;
  const column = at - text.lastIndexOf("\n", at - 1);
  return {
    en: `the JSON is not valid at line ${line}, column ${column}`,
    zh: `JSON 第 ${line} 行第 ${column} 列有语法错误`,
  };
}
