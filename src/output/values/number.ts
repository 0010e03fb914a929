import { isAt } from "../../system/match-at.ts";
import type { Notation } from "../rules/rule.ts";
import { type Decimal, decimal, negated, quotient, sum } from "./decimal.ts";
import type { Mention, NumberMention } from "./mention.ts";
import { mentionsIn } from "./mentions.ts";
import { plainText } from "./plain-text.ts";
import { numberMention } from "./scan-number.ts";

/** Most fields hold such an amount, which has one reading in every notation and needs no scan. */
const PLAIN = /^[-$¥€£]?(?:0|[1-9]\d{0,30}|[1-9]\d{0,2}(?:,\d{3}){1,9}(?=\.))(?:\.\d\d?)?$/;
const FRACTION = /^[^\d-]{0,30}(-)?(?:(\d{1,9}) )?(\d{1,9}(?:\.\d{1,9})?)(?: ?\/ ?| out of )(\d{1,9})\D{0,20}$/;
/** A score is given out of one of these. */
const FULL_MARKS = new Set(["5", "10", "100"]);
/** (1,200), $(1,200), (1,200)元, and the trailing minus of ledgers. */
const IN_THE_RED = /^(?:[A-Z]{0,3}[$¥€£]? ?\([^()]{1,40}\) ?[^\s\d()]{0,3}|[\d.,]{1,40}-)$/;
const ONLY_AN_AMOUNT = /^[^\d()]{0,4}\(?[^\d()]{0,4}\d[\d.,' ]*(?:[^\d()]{0,3}| [mb]illion)[)-]/;
/** What is read as a later item of a list, but is likelier a part of 2,500,00. */
const MISGROUPED = /(?<=\d,)(?:0\d|\d{3})|(?<=\d, )0\d\d/y;
/** A figure after a placeholder is not the value, and 0x10 is neither 0 nor 10. */
const NO_FIGURE =
  /^(?:(?:tb[acd]|n\/a|unknown|pending|not (?:available|provided|known))\b|待定|待确认|未知|暂无|0x[\da-f])/i;
const LETTER_FOR_ZERO = /\d[,.]?O(?![a-zA-NP-Z])/;

/** None if the value holds no number, several if it is ambiguous. A percentage is the number before its sign. */
export function readNumber(value: unknown, notation: Notation): Decimal[] {
  if (typeof value === "number") return Number.isFinite(value) ? [decimal(value)] : [];
  if (typeof value === "bigint") return [decimal(value)];
  if (typeof value !== "string") return [];
  if (PLAIN.test(value)) return [decimal(value.replace(/[$¥€£,]/g, ""))];
  return [...new Set(numbersOf(value, notation).flatMap(({ readings }) => readings))];
}

/** The numbers that a field's text may stand for. */
export function numbersOf(value: string, notation: Notation): NumberMention[] {
  const text = plainText(value).text.trim();
  if (NO_FIGURE.test(text) || LETTER_FOR_ZERO.test(text)) return [];
  const [, sign, whole, above, below] = FRACTION.exec(text) ?? [];
  if (above && below) {
    const share = !whole && FULL_MARKS.has(below) ? decimal(above) : quotient(above, below);
    const size = share && sum(whole ?? "0", share);
    return size ? [numberMention(0, text.length, [sign ? negated(size) : size])] : [];
  }

  const mentions = mentionsIn(text, notation);
  const numbers = preferring(
    mentions.flatMap((mention) => asNumbers(mention, mentions.length === 1)),
    ({ incidental }) => !incidental,
  );
  const [first] = numbers;
  if (!first) return [];
  if (numbers.some(({ start }) => isAt(MISGROUPED, text, start))) return [];
  if (numbers.length === 1) {
    // The 一 of 不一定 is no answer, but a 一 on its own is.
    if (first.incidental && !/\d/.test(first.text) && text.length > first.text.length + 2) return [];
    // A dash and a space are a minus, or a bullet.
    if (first.start === 2 && text.startsWith("- ")) return [{ ...first, readings: first.readings.map(negated) }, first];
    if (!IN_THE_RED.test(text) || !ONLY_AN_AMOUNT.test(text)) return numbers;
    const readings = first.readings.map((size) => (size[0] === "-" ? size : negated(size)));
    return [{ ...first, readings, otherwise: undefined }];
  }

  // Brackets hold a remark, unless they repeat the amount: 壹万元整（¥10,000）.
  const isInBrackets = ({ start }: NumberMention): boolean =>
    /\([^)]*$/.test(text.slice(Math.max(0, start - 80), start));
  const repeats = ({ start, end, unit }: NumberMention): boolean =>
    text[start - 1] === "(" &&
    text[end] === ")" &&
    unit?.money === true &&
    unit.dimension[0] === first.unit?.dimension[0];
  const main = preferring(numbers, (number) => !isInBrackets(number) || repeats(number));
  // "$1,200 for 3 nights" is an amount, and "$5-6" a range.
  const isRemark = ({ unit, start }: NumberMention): boolean =>
    !unit?.money && !/(?:[-~/至到或]| to| or| and) ?$/.test(text.slice(Math.max(0, start - 5), start));
  return main[0]?.unit?.money ? main.filter((number) => !isRemark(number)) : main;
}

function asNumbers(mention: Mention, isAlone: boolean): NumberMention[] {
  const others = (mention.otherwise ?? []).filter((other) => other.kind === "number");
  if (mention.kind !== "number") return isAlone && others.length === 1 ? others : [];
  // 5m is five million, or five metres.
  const [other] = others;
  return other?.start === mention.start && other.end < mention.end && others.length === 1
    ? [mention, other]
    : [mention];
}

/** Those that pass the test, or all if none does. */
export function preferring<Item>(items: Item[], test: (item: Item) => boolean): Item[] {
  const passing = items.filter(test);
  return passing.length > 0 ? passing : items;
}
