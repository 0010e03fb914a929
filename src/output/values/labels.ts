import { isAt } from "../../system/match-at.ts";
import { CLASSIFIERS } from "./chinese-numerals.ts";
import type { NumberMention } from "./mention.ts";

const LINE_START = "(?<=(?:^|\\n)[ >|#+•-]{0,16}\\(?)";
const OUTLINE = "\\d{1,2}(?:\\.\\d{1,2}){0,5}";
const NUMBERING = new RegExp(
  [
    `${LINE_START}(?:\\d{1,3}|${OUTLINE}|[一二三四五六七八九十]{1,3})(?:[.)、](?= ?[^\\d\\s])|[.)] (?= {0,3}\\d)|(?<=^.{0,2}|\\D.)、(?=\\d{4}))`,
    `(?<=(?:^|\\n) {0,3}#{1,6} )${OUTLINE}(?=:? \\S)(?! [万亿元%]| [a-z])`,
    "(?<=\\[\\^)\\d{1,3}\\]",
    "\\d\\ufe0f?\\u20e3",
  ].join("|"),
  "y",
);

/** Where a list's or a heading's own number ends, if one begins at `at`. */
export function numberingEnd(text: string, at: number): number | undefined {
  return isAt(NUMBERING, text, at) ? NUMBERING.lastIndex : undefined;
}

const NAMED =
  "step|section|chapter|phase|stage|item|figure|fig\\.|table|option|part|note|appendix|point|question|task|rule|level|tier|top|no\\.";
/** "Table 12 guests" counts them. Any plural will not do: "Table 2 shows", "Tier 1 users". */
const HEADCOUNT = "people|persons|guests|seats|attendees|diners|pax";
const REFERENCE = new RegExp(
  [
    `(?<=\\b(?:${NAMED})s? #?|[§#] ?|步骤 ?|阶段 ?|方案 ?|附录 ?|选项 ?|[图表] ?)(?:${OUTLINE}(?!\\d|[,.]\\d)|[一二三四五六七八九十])(?! ?[${CLASSIFIERS}]| (?:${HEADCOUNT})\\b)`,
    "(?<=第 ?)",
    "\\d{1,2}(?:st|nd|rd|th)\\b",
    "(?<![\\d.,])\\d{1,2}(?:\\)|(?<=\\[\\d{1,2})\\])",
    "(?<=\\()[一二三四五六七八九十]\\)",
    "(?<=[:;；。] ?)\\d[.、] ?(?=[^\\d\\s])",
  ].join("|"),
  "iy",
);
const UNMARKED_HEADING = new RegExp(`(?<=^|\\n)\\d\\.\\d{1,2} (?![${CLASSIFIERS}])[A-Z\\u4e00-\\u9fff]`, "y");
const FIRST_CELL = /(?<=(?:^|\n)\| {0,8})\d{1,3} {0,8}\|/y;

const LEADS_LIST = /[^\n\d]{0,60}: {0,2}\n/y;
const ITEM = /\n{0,2}(?:[-+•]|\d\d?[.)、]| (?=\S))[^\n]{1,500}(?:\n{1,2} {2}[^\n]{1,500}){0,10}/y;
const LONGEST_COUNTED_LIST = 12;

/** In "three points:" before three bullets, the number is the writer's own count. */
function countsItsList(text: string, end: number, count: number): boolean {
  if (count > LONGEST_COUNTED_LIST || !isAt(LEADS_LIST, text, end)) return false;
  let items = 0;
  for (let at = LEADS_LIST.lastIndex; items <= count && isAt(ITEM, text, at); at = ITEM.lastIndex) items++;
  return items === count;
}

/** Tells the numbers that point to a part of a document, such as "Step 2" or a table's running number. */
export function referenceFinder(text: string): (mention: NumberMention) => boolean {
  let row = 0;
  return ({ start, end, unit, scale, readings }) => {
    if (scale > 1) return false;
    if (unit) return text[start - 1] === "第";
    if (isAt(FIRST_CELL, text, start) && (readings[0] === "1" || readings[0] === String(row + 1))) {
      row = Number(readings[0]);
      return true;
    }
    return (
      countsItsList(text, end, Number(readings[0])) ||
      isAt(REFERENCE, text, start) ||
      isAt(UNMARKED_HEADING, text, start)
    );
  };
}
