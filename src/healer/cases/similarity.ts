import { excerptOf } from "./excerpt.ts";
import { featuresOf, overlap, wordsOf } from "./words.ts";

const FOLDERS = /(?<![^\s"'`(=])(?:[a-z]:|~)?[\\/](?:[^\s\\/]+[\\/])*/gi;
const STATUS =
  /(?<=(?:^|http|status|code|error|answers?|answered|returns?|returned|with|返回|状态码)[ :=(]{0,2})[45]\d\d\b/gi;
/** Numbers, addresses, versions, sizes and ids, but not the digits in a name such as qwen3. */
const NUMBER = /(?<![a-z\d])(?:\d[a-z\d]*|(?=[a-f]*\d)[a-f\d]{4,})(?![a-z\d])(?: ?(?:[kmgt]i?b|ms|s)\b)?/gi;

/** What tells two faults apart however alike the sentence around it is: statuses, error codes, and keys or files. */
const MARKS = [
  STATUS,
  /\b(?:E[A-Z]{4,}|[A-Z]{2,}(?:_[A-Z]+)+)\b/g,
  /(?<![\w.-])[a-z][\w-]*(?:\.[a-z][\w-]*)+/gi,
  /(?<=")[\w-]+(?=")/g,
];
const OTHER_MARKS = 0.6;

/** From 0 to 1. The same fault on another line, in another folder or with other numbers stays close to 1. */
export function similarity(a: string, b: string): number {
  if (a === b) return a.trim() === "" ? 0 : 1;
  const [first = "", second = ""] = [a, b].map((text) => excerptOf(text).replace(FOLDERS, ""));
  const differ = MARKS.some((mark) => {
    const [ours, theirs] = [new Set(first.match(mark)), new Set(second.match(mark))];
    const shared = [...ours].filter((one) => theirs.has(one)).length;
    return shared < Math.min(ours.size, theirs.size);
  });
  return overlap(gistOf(first), gistOf(second)) * (differ ? OTHER_MARKS : 1);
}

function gistOf(text: string): Set<string> {
  return featuresOf(wordsOf(text.replace(NUMBER, " ")));
}
