import { isAt, matchAt } from "../../system/match-at.ts";
import { finish, PARTS_OF, takePrefix, takeScale, takeUnit } from "./affixes.ts";
import { CHINESE_POWERS, CLASSIFIERS, chineseNumeralAt, type Numeral, smallNumber } from "./chinese-numerals.ts";
import { type Decimal, decimal, quotient, shifted, sum } from "./decimal.ts";
import { readDigits } from "./digits.ts";
import { englishNumeralAt } from "./english-numerals.ts";
import type { NumberMention, Scan } from "./mention.ts";
import { PERCENT, type Unit, YUAN } from "./units.ts";

/** Every repeat is bounded, so that no text takes more than linear time. */
const DIGITS = /\d{1,3}(?:[ ，_]\d{3}(?![\d:/-])){1,8}(?:[.,]\d{1,20})?(?![\d年月])|\d{1,64}(?:[.,']\d{1,64}){0,64}/y;
const PHONE = /\d{3,4}-\d{3,4}-\d{4}(?![\d-])/y;
const ENDLESS = /\d[\d.,]*/y;
const CHINESE_SCALE = new RegExp(` ?(?!千[克米瓦卡]|百分)[多余]?[${CHINESE_POWERS}]`, "y");
const COUNTED = new RegExp(`[多余]?[${CLASSIFIERS}]`, "y");
const IDIOM =
  /[一十]分|一[个种次些下般样起定直致旦切共天年周块]|千万(?![元美人])|万一|二次|一点一点|三角|百分|(?<=双)十[一二]|十一(?=[假长黄国期])/y;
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
  const phone = matchAt(PHONE, text, at)?.[0];
  if (phone) {
    const whole = numberMention(at, at + phone.length, [decimal(phone.replaceAll("-", ""))]);
    return { mentions: [{ ...whole, otherwise: piecesOf(text, at, whole.end) }], end: whole.end };
  }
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

const TENTHS =
  /([1-9一二两三四五六七八九])[.点]?([1-9一二三四五六七八九])?(折(?![叠扣])|成(?![功本员为立长绩果品熟交年人都群])([一二三四五六七八九](?![\u4e00-\u9fff]))?)/y;

/** 三成 is 30%. 八折 is 80% of the price, or 20% off. */
export function tenthsAt({ text }: Scan, at: number): Numbers | undefined {
  const found = matchAt(TENTHS, text, at);
  if (!found) return undefined;
  const [all, tens = "", ones, word = "", onesAfter] = found;
  if ((ones && word[0] === "成") || text[at - 1] === ".") return undefined;
  const percent = smallNumber(tens) * 10 + smallNumber(ones ?? onesAfter ?? "0");
  const mention = numberMention(at, at + all.length, [decimal(percent)], PERCENT);
  if (word === "折") mention.otherwise = [numberMention(at, mention.end, [decimal(100 - percent)], PERCENT)];
  mention.incidental = text.startsWith("一成不", at);
  return { mentions: [mention], end: mention.end };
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
  mention.incidental = (mention.unit ? /^an?$/i : /^(?:one|zero|half(?: an?)?)$/i).test(text.slice(at, end));
  return { mentions: [mention], end: mention.end };
}
