import {
  CHINESE_DIGITS,
  CHINESE_POWERS,
  CLASSIFIERS,
  chineseNumeralAt,
  type Numeral,
  smallNumber,
} from "./chinese-numerals.ts";
import { type Decimal, decimal, negated, quotient, shifted, sum } from "./decimal.ts";
import { readDigits } from "./digits.ts";
import { englishNumeralAt, SCALE_WORDS } from "./english-numerals.ts";
import type { NumberMention, Scan } from "./mention.ts";
import { anyOf, byWord, isAt, matchAt } from "./patterns.ts";
import { CURRENCIES, PERCENT, UNIT_AFTER, UNITS, type Unit, YUAN } from "./units.ts";

/** Every repeat is bounded, so that no text takes more than linear time. */
const DIGITS = /\d{1,3}(?:[ ，_]\d{3}(?![\d:/-])){1,8}(?:[.,]\d{1,20})?(?![\d年月])|\d{1,64}(?:[.,']\d{1,64}){0,64}/y;
const ENDLESS = /\d[\d.,]*/y;
const EXPONENT = /(?:[eE]| ?[×x] ?10\^)([-+]?\d{1,2})(?![\da-zA-Z])/y;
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
const CHINESE_SCALE = new RegExp(` ?(?!千[克米瓦卡]|百分)[多余]?[${CHINESE_POWERS}]`, "y");

const SIGN = "-|负的?|零下|\\b(?:minus|negative) ";
const CURRENCY = `(?<![a-z])${anyOf(CURRENCIES.keys())}|[$¥€£]`;
const PREFIX = new RegExp(`(?<=(${SIGN})?(?:(${CURRENCY}) ?(-)?|([百千万])分之(负)?))|(?<=(${SIGN}))`, "iy");
const PREFIX_END = /(?<=[-$¥€£₹₩₽₫负的下之币a-zA-Zł.]|[$¥€£₹₩₽₫币łA-Zsepr.] )/y;
const PARTS_OF = byWord([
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
const COUNTED = new RegExp(`[多余]?[${CLASSIFIERS}]`, "y");
const IDIOM = /[一十]分|一[个种次些下般样起定直致旦切共天年周块]|千万(?![元美人])|万一|三角|百分/y;
const NAME_BEFORE = /(?<=[a-zA-Z]|[a-zA-Z\d]_|[a-zA-Z][-/.])/y;
const NAME_AFTER = /[a-zA-Z]{1,3}\d[a-zA-Z\d]{0,64}/y;
const LIST_BEFORE = /(?<=[,[]|[^\s\d],\s?\[)/y;
const LIST_AFTER = /,[^\s]|\]/y;

export interface Numbers {
  mentions: NumberMention[];
  end: number;
}

export function numberMention(start: number, end: number, readings: Decimal[], unit?: Unit, scale = 0): NumberMention {
  return { kind: "number", start, end, text: "", readings, unit, scale, incidental: false, otherwise: undefined };
}

/** Each run of digits on its own, as in a list or a ratio. */
export function piecesOf(text: string, start: number, end: number, piece = /\d+/g): NumberMention[] {
  const pieces = [...text.slice(start, end).matchAll(piece)];
  return pieces.map(({ 0: digits, index }) =>
    numberMention(start + index, start + index + digits.length, [decimal(digits)]),
  );
}

const LIST_ITEM = /(?<![\d.])\d+(?:\.\d+)?(?![\d.])/g;

export function digitsAt(scan: Scan, at: number): Numbers {
  const { text } = scan;
  let digits = matchAt(DIGITS, text, at)?.[0] ?? "";
  const digitsEnd = at + digits.length;
  if (isAt(ENDLESS, text, digitsEnd)) return { mentions: [], end: ENDLESS.lastIndex };
  let start = at;
  if (text[at - 1] === "." && at > scan.floor && !/[\p{L}\d.)%]/u.test(text[at - 2] ?? "")) {
    [digits, start] = [`.${digits}`, at - 1];
  }

  const mention = numberMention(start, digitsEnd, []);
  const prefix = takePrefix(scan, mention);
  const isBare = mention.start === start;
  const [lead] = readDigits(digits, scan.notation);
  if (lead === undefined) {
    // A list or a row, with no spaces. A version such as 1.2.3 gives nothing.
    return { mentions: piecesOf(text, at, digitsEnd, LIST_ITEM), end: digitsEnd };
  }

  const unitBefore = mention.unit;
  const isMixed = isAt(CHINESE_SCALE, text, digitsEnd);
  const isDoubtfulScale = !isMixed && takeScale(text, mention);
  if (isMixed) Object.assign(mention, chineseNumeralAt(text, digitsEnd, lead));
  const change = takeUnit(text, mention);
  if (!isMixed) {
    const { scale, unit } = mention;
    const values = scale === 0 && digits.length > 4 ? readDigits(digits, scan.notation, unit, !unitBefore) : [lead];
    mention.readings = scale === 0 ? values : [shifted(lead, scale)];
    if (isDoubtfulScale && !unit) mention.otherwise = [numberMention(start, digitsEnd, [lead])];
  }
  finish(mention, prefix, change);

  if (digits.length > 2 && mayBeList(text, at, digits, mention)) {
    mention.otherwise = piecesOf(text, at, digitsEnd, LIST_ITEM);
  }
  if (isBare && isAt(NAME_BEFORE, text, start)) mention.incidental = true;
  if (mention.end === digitsEnd && isAt(NAME_AFTER, text, digitsEnd)) {
    mention.incidental = true;
    return { mentions: [mention], end: NAME_AFTER.lastIndex };
  }
  return { mentions: mention.readings.length > 0 ? [mention] : [], end: mention.end };
}

function mayBeList(text: string, at: number, digits: string, mention: NumberMention): boolean {
  if (!/[, ，]/.test(digits) || /[, ，]0\d/.test(digits)) return false;
  if (!digits.includes(",")) return true;
  if (mention.unit) return false;
  return !/,\d{3}\b/.test(digits) || isAt(LIST_BEFORE, text, at) || isAt(LIST_AFTER, text, at + digits.length);
}

export function chineseNumberAt(scan: Scan, at: number): Numbers {
  const { text } = scan;
  if (text.startsWith("零下", at)) return { mentions: [], end: at + 2 };
  let numeral: Numeral = text[at] === "半" ? { readings: ["0.5"], end: at + 1, scale: 0 } : chineseNumeralAt(text, at);
  if (text.startsWith("分之", numeral.end)) {
    if (numeral.end === at + 1 && PARTS_OF.has(text.charAt(at))) return { mentions: [], end: at + 3 };
    const above = chineseNumeralAt(text, numeral.end + 2);
    const share = quotient(above.readings[0] ?? "", numeral.readings[0] ?? "");
    if (share) numeral = { ...above, readings: [share] };
  }
  const [first] = numeral.readings;
  if (first === undefined || numeral.end === at) return { mentions: [], end: Math.max(numeral.end, at + 1) };

  const mention = numberMention(at, numeral.end, numeral.readings, undefined, numeral.scale);
  if (text[mention.end] === "几" && first.endsWith("0")) {
    mention.readings = [sum(first, "1"), sum(first, "9")];
    mention.end++;
  }
  const written = text.slice(at, mention.end);
  const prefix = takePrefix(scan, mention);
  finish(mention, prefix, takeUnit(text, mention));
  const isCounted = mention.unit !== undefined || isAt(COUNTED, text, numeral.end);
  const isCompound = written.length > 1 && /^[^百千万亿].*[十百千万亿拾佰仟点]|^[十拾]/.test(written);
  const isWordPart = /^[壹贰叁肆伍陆柒捌玖拾百千万亿零]$/.test(written) && mention.unit !== YUAN;
  const isVague = /[几数上]/.test(text[at - 1] ?? "") && /^[十百千万亿]/.test(written);
  mention.incidental =
    mention.start === at &&
    (!(isCounted || isCompound) || isWordPart || isVague || written === "一" || isAt(IDIOM, text, at));
  return { mentions: [mention], end: mention.end };
}

export function englishNumberAt(scan: Scan, at: number): Numbers {
  const { text } = scan;
  const { readings, end, scale } = englishNumeralAt(text, at);
  if (readings.length === 0) return { mentions: [], end: at + 1 };
  const mention = numberMention(at, end, readings, undefined, scale);
  const prefix = takePrefix(scan, mention);
  finish(mention, prefix, takeUnit(text, mention));
  mention.incidental = !mention.unit && /^(?:one|zero|half(?: an?)?)$/i.test(text.slice(at, end));
  return { mentions: [mention], end: mention.end };
}

interface Prefix {
  negative: boolean;
  places: number;
}

const NO_PREFIX: Prefix = { negative: false, places: 0 };

function takePrefix({ text, floor }: Scan, mention: NumberMention): Prefix {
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
function takeScale(text: string, mention: NumberMention): boolean {
  const exponent = matchAt(EXPONENT, text, mention.end);
  if (exponent) {
    mention.scale = Number(exponent[1]);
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
function takeUnit(text: string, mention: NumberMention): Decimal {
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

function finish(mention: NumberMention, { negative, places }: Prefix, change: Decimal): void {
  if (change !== "0") mention.readings = mention.readings.map((value) => sum(value, change));
  // 伍角 is half a yuan, not five of anything.
  const isJiao = mention.unit?.money && mention.unit.factor === "0.1";
  if (isJiao) mention.unit = YUAN;
  if (places !== 0 || isJiao) mention.readings = mention.readings.map((value) => shifted(value, isJiao ? -1 : places));
  if (negative) mention.readings = mention.readings.map(negated);
}
