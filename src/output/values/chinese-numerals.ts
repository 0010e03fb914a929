import { matchAt } from "../../system/match-at.ts";
import { type Decimal, decimal, shifted, sum } from "./decimal.ts";
import { byWord } from "./patterns.ts";

const DIGITS = new Map(
  ["零〇", "一壹", "二两贰", "三叁", "四肆", "五伍", "六陆", "七柒", "八捌", "九玖"].flatMap((characters, value) =>
    [...characters].map((character) => [character, String(value)] as const),
  ),
);
const POWERS = byWord([
  ["十,拾", 1],
  ["百,佰", 2],
  ["千,仟", 3],
  ["万", 4],
  ["亿", 8],
]);

export const CHINESE_DIGITS = [...DIGITS.keys()].join("");
export const CHINESE_POWERS = [...POWERS.keys()].join("");
/** After these, a single character is a count and not part of a word. */
export const CLASSIFIERS = "个位名人次台件份张条项家套本辆间只批倍岁页层楼场笔箱瓶款种类晚期";

const TOKEN = new RegExp(
  [
    `[${CHINESE_DIGITS}]`,
    `点[${CHINESE_DIGITS}]{1,12}(?![十拾刻])`,
    // 千克 is a unit, and 百分 begins one.
    `(?<=\\d) ?(?!千[克米瓦卡]|百分)[多余]?[${CHINESE_POWERS}]`,
    `(?<!\\d)(?:[多余](?=[万亿]))?(?!百分|(?<=[十百].?)千[克米瓦])[${CHINESE_POWERS}]`,
    `(?<=[${CHINESE_POWERS}零])\\d{1,4}(?:,\\d{3})?(?:\\.\\d{1,8})?(?![\\d:%月])`,
    "(?<=亿) \\d{1,4}(?= ?万)",
  ].join("|"),
  "y",
);
/** 五万一年 is 50,000 a year. */
const PER = new RegExp(`(?<=[百千万亿])一[${CLASSIFIERS}年月天周平斤吨]`, "y");
const MOST_TOKENS = 40;

export interface Numeral {
  readings: Decimal[];
  end: number;
  scale: number;
}

/** Reads from `at`. `lead` is the number in digits that ends there, as in 3亿5000万. */
export function chineseNumeralAt(text: string, at: number, lead?: Decimal): Numeral {
  const tokens = lead === undefined ? [] : [lead];
  let end = at;
  while (tokens.length < MOST_TOKENS && !matchAt(PER, text, end)) {
    const token = matchAt(TOKEN, text, end)?.[0];
    if (token === undefined) break;
    end += token.length;
    tokens.push(DIGITS.get(token) ?? token.replace(/[ ,多余]/g, ""));
  }
  const scale = POWERS.get(tokens.at(-1) ?? "") ?? 0;
  if (tokens.length === 2 && lead !== undefined) return { readings: [shifted(lead, scale)], end, scale };
  const readings = variantsOf(tokens).map(totalOf);
  return { readings: readings.every((value) => value !== undefined) ? readings : [], end, scale };
}

function variantsOf(tokens: string[]): string[][] {
  if (tokens.length > 2 && tokens.every((token) => /^\d$/.test(token))) return [[tokens.join("")]];
  // 两三百 is 200 or 300.
  const at = tokens.findIndex((token, place) => token !== "0" && Number(token) + 1 === Number(tokens[place + 1]));
  return at < 0 ? [tokens] : [tokens.toSpliced(at + 1, 1), tokens.toSpliced(at, 1)];
}

function totalOf(tokens: string[]): Decimal | undefined {
  let terms: { value: Decimal; power: number }[] = [];
  let pending: Decimal | undefined;
  let afterZero = false;
  for (const token of tokens) {
    const power = POWERS.get(token);
    if (power !== undefined) {
      // A power multiplies all the smaller ones before it: 三千五百万.
      const smaller = terms.filter((term) => term.power < power);
      if (smaller.length > 0 && power < 4) return undefined;
      terms = terms.filter((term) => term.power >= power);
      if (terms.at(-1)?.power === power) return undefined;
      const count = smaller.reduce((total, term) => sum(total, term.value), pending ?? (smaller.length ? "0" : "1"));
      terms.push({ value: shifted(count, power), power });
      [pending, afterZero] = [undefined, false];
    } else if (token[0] === "点") {
      pending = sum(pending ?? "0", decimal(`0.${[...token.slice(1)].map((digit) => DIGITS.get(digit)).join("")}`));
    } else if (pending !== undefined) return undefined;
    else if (token === "0" && terms.length > 0) afterZero = true;
    else pending = decimal(token);
  }
  // A last digit takes the next lower power: 一万二 is 12,000, and 一万零二 is 10,002.
  const last = terms.at(-1);
  if (last && pending?.length === 1 && !afterZero) pending = shifted(pending, last.power - 1);
  return terms.reduce((total, term) => sum(total, term.value), pending ?? "0");
}

/** A year, month, day, hour or minute, in digits or characters. */
export function smallNumber(written: string): number {
  if (written.charCodeAt(0) < 128) return Number.parseInt(written, 10);
  const digits = [...written].map((each) => DIGITS.get(each) ?? each);
  return Number(digits.includes("十") ? totalOf(digits) : digits.join(""));
}
