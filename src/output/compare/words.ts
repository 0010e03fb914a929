import { diffArrays } from "diff/lib/diff/array.js";

const MOST_EDITS = 100;
/** Enough for a word or a number that begins before the first difference. */
const MARGIN = 40;
/** A run of Chinese, a number with its separators, any other word, or one character. */
const TOKEN = /(\p{Script=Han}{1,100})|\d+(?:[.,]\d+)*|(?:(?!\p{Script=Han})[\p{L}\p{M}])+|./gsu;
const chinese = new Intl.Segmenter("zh", { granularity: "word" });

/** How many more characters may be compared word by word. Beyond it, a changed passage is marked whole. */
export interface Budget {
  left: number;
}

/** For each of two texts, 1 at every character of a word that the other lacks. */
export function markWords(a: string, b: string, budget: Budget): [Uint8Array, Uint8Array] {
  const marks: [Uint8Array, Uint8Array] = [new Uint8Array(a.length), new Uint8Array(b.length)];
  const shorter = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shorter && a[head] === b[head]) head++;
  while (head + tail < shorter && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  const [from, spared] = [Math.max(0, head - MARGIN), Math.max(0, tail - MARGIN)];
  const [left, right] = [a.slice(from, a.length - spared), b.slice(from, b.length - spared)];

  budget.left -= left.length + right.length;
  const changes = budget.left > 0 && diffArrays(tokensOf(left), tokensOf(right), { maxEditLength: MOST_EDITS });
  if (!changes) {
    for (const side of marks) side.fill(1, head, side.length - tail);
    return marks;
  }
  let [inA, inB] = [from, from];
  for (const { added, removed, value } of changes) {
    const { length } = value.join("");
    if (removed) marks[0].fill(1, inA, inA + length);
    if (added) marks[1].fill(1, inB, inB + length);
    if (!added) inA += length;
    if (!removed) inB += length;
  }
  return marks;
}

function tokensOf(text: string): string[] {
  return [...text.matchAll(TOKEN)].flatMap(([token, han]) =>
    han ? Array.from(chinese.segment(han), ({ segment }) => segment) : token,
  );
}
