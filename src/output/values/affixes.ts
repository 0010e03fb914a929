import { isAt, matchAt } from "../../system/match-at.ts";
import { CHINESE_DIGITS, smallNumber } from "./chinese-numerals.ts";
import { type Decimal, decimal, negated, shifted, sum } from "./decimal.ts";
import { englishNumeralAt, SCALE_WORDS } from "./english-numerals.ts";
import type { NumberMention, Scan } from "./mention.ts";
import { anyOf, byWord } from "./patterns.ts";
import { CURRENCIES, PERCENT, UNIT_AFTER, UNITS, YUAN } from "./units.ts";

// What stands around a numeral. Each `take` widens the mention over what it finds.

const EXPONENT = /(?:[eE]| ?[×x] ?10(?:\^|(?=[⁻⁰¹²³⁴-⁹])))([-+⁻]?[\d⁰¹²³⁴-⁹]{1,2})(?![\da-zA-Z])/y;
const SCALE_LETTERS = byWord([
  ["k,K", 3],
  ["w", 4],
  ["M,m,mn,MM,mln,mil,Mio", 6],
  ["B,b,bn,Bn,BN,bln", 9],
  ["T,tn", 12],
]);
/** Without a currency these may be metres, bytes or tons. */
const DOUBTFUL_LETTERS = new Set(["m", "b", "T", "MM"]);
const SCALE = new RegExp(`[ -]?(${anyOf([...SCALE_WORDS.keys(), ...SCALE_LETTERS.keys()])})(?![a-z\\d])`, "iy");

const SIGN = "-|负的?|零下|\\b(?:minus|negative) ";
const CURRENCY = `(?<![a-z])${anyOf(CURRENCIES.keys())}|[$¥€£]`;
const PREFIX = new RegExp(`(?<=(${SIGN})?(?:(${CURRENCY}) ?(-)?|([百千万])分之(负)?))|(?<=(${SIGN}))`, "iy");
const PREFIX_END = /(?<=[-$¥€£₹₩₽₫负的下之币a-zA-Zł.]|[$¥€£₹₩₽₫币łA-Zsepr.] )/y;
export const PARTS_OF = byWord([
  ["百", 0],
  ["千", -1],
  ["万", -2],
]);

const DIGIT = `[\\d${CHINESE_DIGITS}]`;
const SMALL_CHANGE = new RegExp(
  `零?(?:(${DIGIT})[角毛](?:零?(${DIGIT})分?)?|(${DIGIT})分(?![钟之])|(?<=块)(${DIGIT})(?![\\d\\u4e00-\\u9fff]))`,
  "y",
);
const FEN = new RegExp(`(${DIGIT})分?`, "y");
const CENTS = /,? and (?=[a-z\d])/y;
const AND_A_HALF = /个半(?=小时|月|钟头|星期)|(?<=[年天周])半(?!年)| and a half\b/y;

interface Prefix {
  negative: boolean;
  places: number;
}

const NO_PREFIX: Prefix = { negative: false, places: 0 };

export function takePrefix({ text, floor }: Scan, mention: NumberMention): Prefix {
  const found = isAt(PREFIX_END, text, mention.start) && matchAt(PREFIX, text, mention.start);
  if (!found) return NO_PREFIX;
  const [, outerSign, currency, innerSign, parts, partsSign, loneSign] = found;
  let start = mention.start;
  if (currency) start = text.lastIndexOf(currency, start - currency.length);
  if (parts) start -= partsSign ? 4 : 3;
  if (start < floor) return NO_PREFIX;
  mention.unit = parts ? PERCENT : CURRENCIES.get(currency?.toLowerCase() ?? "");

  // A hyphen that follows a word or a number joins the two.
  const sign = outerSign ?? loneSign ?? "";
  const signAt = start - sign.length;
  const isSigned = sign !== "" && (signAt > floor || floor === 0) && !/[a-zA-Z\d-]/.test(text[signAt - 1] ?? "");
  mention.start = isSigned ? signAt : start;
  return { negative: isSigned || Boolean(innerSign ?? partsSign), places: PARTS_OF.get(parts ?? "") ?? 0 };
}

/** True if the letter may be a unit instead. */
export function takeScale(text: string, mention: NumberMention): boolean {
  const exponent = matchAt(EXPONENT, text, mention.end);
  if (exponent) {
    mention.scale = Number(exponent[1]?.normalize("NFKC").replace("−", "-"));
    mention.end += exponent[0].length;
    return false;
  }
  for (let found = matchAt(SCALE, text, mention.end); found; found = matchAt(SCALE, text, mention.end)) {
    const [all, word = ""] = found;
    const power = SCALE_WORDS.get(word.toLowerCase()) ?? SCALE_LETTERS.get(word);
    const isApart = word.length === 1 && all.length > 1;
    if (power === undefined || power <= mention.scale) break;
    if (isApart && !/^ [kKM]$/.test(all) && !(mention.unit && all === " B")) break;
    mention.scale += power;
    mention.end += all.length;
    if (SCALE_LETTERS.has(word)) return DOUBTFUL_LETTERS.has(word);
  }
  return false;
}

/** Gives what follows the unit and adds to the number: 5角3分, "and 50 cents", 半. */
export function takeUnit(text: string, mention: NumberMention): Decimal {
  let isHalfMore = false;
  if (isAt(AND_A_HALF, text, mention.end)) [isHalfMore, mention.end] = [true, AND_A_HALF.lastIndex];
  if (text[mention.end] === "多" || text[mention.end] === "余") mention.end++;
  const found = matchAt(UNIT_AFTER, text, mention.end);
  const word = found?.[1] ?? "";
  const unit = isHalfMore && text[mention.end] === "月" ? UNITS.get("个月") : UNITS.get(word.toLowerCase());
  // 5G is no weight, and in "5 $10 bills" the sign is the next number's.
  const isNotOurs = word === "G" || word === "H" || (unit?.money && /^ [$¥€£]\d/.test(text.substr(mention.end, 3)));
  if (!unit || isNotOurs) return isHalfMore ? "0.5" : "0";
  mention.end += found?.[0].length ?? 1;
  if (!mention.unit || unit.dimension.startsWith(mention.unit.dimension)) mention.unit = unit;
  if (!unit.money) {
    if (isAt(AND_A_HALF, text, mention.end)) [isHalfMore, mention.end] = [true, AND_A_HALF.lastIndex];
    return isHalfMore ? "0.5" : "0";
  }

  if (unit.factor === "0.1") {
    const fen = matchAt(FEN, text, mention.end);
    mention.end += fen?.[0].length ?? 0;
    return decimal(`0.${smallNumber(fen?.[1] ?? "0")}`);
  }
  const change = unit === YUAN && matchAt(SMALL_CHANGE, text, mention.end);
  if (change) {
    mention.end += change[0].length;
    return decimal(`0.${smallNumber(change[1] ?? change[4] ?? "0")}${smallNumber(change[2] ?? change[3] ?? "0")}`);
  }
  return takeCents(text, mention);
}

function takeCents(text: string, mention: NumberMention): Decimal {
  if (!isAt(CENTS, text, mention.end)) return "0";
  const words = englishNumeralAt(text, CENTS.lastIndex);
  const cents = /^(\d\d?)? cents?\b/.exec(text.slice(words.end, words.end + 9));
  if (!cents) return "0";
  mention.end = words.end + cents[0].length;
  return shifted(cents[1] ?? words.readings[0] ?? "0", -2);
}

export function finish(mention: NumberMention, { negative, places }: Prefix, change: Decimal): void {
  if (change !== "0") mention.readings = mention.readings.map((value) => sum(value, change));
  // 伍角 is half a yuan, not five of anything.
  const isJiao = mention.unit?.money && mention.unit.factor === "0.1";
  if (isJiao) mention.unit = YUAN;
  if (places !== 0 || isJiao) mention.readings = mention.readings.map((value) => shifted(value, isJiao ? -1 : places));
  if (negative) mention.readings = mention.readings.map(negated);
}
