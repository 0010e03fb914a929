import { isAt, matchAt } from "../../system/match-at.ts";
import type { Numeral } from "./chinese-numerals.ts";
import { decimal, shifted } from "./decimal.ts";
import { anyOf, byWord } from "./patterns.ts";

const ONES =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(
    " ",
  );
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const ORDINALS =
  "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth".split(
    " ",
  );
const SMALL = new Map([
  ...ONES.map((word, value) => [word, value] as const),
  ...TENS.map((word, at) => [word, 20 + at * 10] as const),
]);
const RANKS = new Map([...ORDINALS.map((word, at) => [word, at + 1] as const), ["thirtieth", 30]]);

export const SCALE_WORDS = byWord([
  ["hundred", 2],
  ["thousand", 3],
  ["lakh,lakhs", 5],
  ["million", 6],
  ["crore,crores", 7],
  ["billion", 9],
  ["trillion", 12],
]);

export const NUMBER_WORDS = [...SMALL.keys(), ...SCALE_WORDS.keys(), "dozen", "half"];
export const RANK_WORDS = [...RANKS.keys()];
export const HOUR_WORD = anyOf(ONES.slice(1, 13));
export const MINUTE_WORD = `(?:${anyOf(TENS.slice(0, 4))}(?:[- ]${anyOf(ONES.slice(1, 10))})?|${anyOf(ONES.slice(10))}|five)`;
export const DAY_WORD = `(?:(?:twenty|thirty)[- ])?${anyOf(RANK_WORDS)}`;

const ARTICLE = /an?\b/iy;
const DIGIT_WORD = anyOf(ONES.slice(0, 10));
const WORD = new RegExp(
  `(?:,? and |, |[- ])?(?:(a half|half(?: an?)?)|point((?: ${DIGIT_WORD}\\b){1,12})|(${anyOf(NUMBER_WORDS)}))\\b`,
  "iy",
);

/** The value of an hour, minute or day in words. */
export function smallWords(written: string): number {
  const words = written.toLowerCase().split(/[- ]/);
  return words.reduce((total, word) => total + (SMALL.get(word) ?? RANKS.get(word) ?? 0), 0);
}

export function englishNumeralAt(text: string, at: number): Numeral {
  if (isAt(ARTICLE, text, at)) return { readings: ["1"], end: ARTICLE.lastIndex, scale: 0 };
  let [total, group, end, scale, largest] = [0, 0, at, 0, Number.POSITIVE_INFINITY];
  /** The next small word must be below this: "twenty five" is one number, "five twenty" is two. */
  let room = 100;
  let beforeGroup = { end, scale };
  for (let found = matchAt(WORD, text, end); found; found = matchAt(WORD, text, end)) {
    const [all, half, decimals, written = ""] = found;
    const word = written.toLowerCase();
    const power = SCALE_WORDS.get(word);
    const small = SMALL.get(word);
    if (!half && /^,| and /.test(all) && (scale === 0 || small === undefined)) break;
    if (small !== undefined) {
      if (small >= room) break;
      group += small;
      room = small >= 20 ? 10 : 0;
    } else if (power === 2) {
      if (group >= 100) break;
      [group, room] = [(group || 1) * 100, 100];
    } else if (power !== undefined) {
      // "two million and three million" is two numbers.
      if (power >= largest) return { readings: [decimal(total)], ...beforeGroup };
      total += Number(shifted(decimal(group || 1), power));
      [group, room, largest] = [0, 100, power];
      beforeGroup = { end: end + all.length, scale: power };
    } else if (room < 0) break;
    else {
      const fraction = decimals?.trim().split(" ").map(smallWords).join("") ?? "5";
      [group, room] = [word === "dozen" ? (group || 1) * 12 : Number(`${group}.${fraction}`), -1];
    }
    scale = power ?? 0;
    end += all.length;
  }
  return { readings: end > at ? [decimal(total + group)] : [], end, scale };
}
