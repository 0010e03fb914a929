import { isAt } from "../../system/match-at.ts";
import type { Notation } from "../rules/rule.ts";
import { CHINESE_DIGITS, CHINESE_POWERS } from "./chinese-numerals.ts";
import { decimal } from "./decimal.ts";
import { NUMBER_WORDS, RANK_WORDS } from "./english-numerals.ts";
import { numberingEnd, referenceFinder } from "./labels.ts";
import type { Mention, NumberMention, Scan } from "./mention.ts";
import { bracketed, joinNeighbours } from "./neighbours.ts";
import { anyOf } from "./patterns.ts";
import { plainText } from "./plain-text.ts";
import { DATE_WORDS, dateInNumber, datesAt, scriptAt } from "./scan-date.ts";
import { chineseNumberAt, digitsAt, englishNumberAt, numberMention, tenthsAt } from "./scan-number.ts";
import { bareHourAt, timeAt } from "./scan-time.ts";

const WORDS = [...NUMBER_WORDS, ...RANK_WORDS, ...DATE_WORDS, "noon", "midday", "midnight", "quarter"];
/** Where a mention may begin. Signs, currencies and the like are found by looking back from there. */
const START = new RegExp(
  [
    `[\\d${CHINESE_DIGITS}${CHINESE_POWERS}]`,
    `\\b(?:${anyOf(WORDS)}(?![a-z])|(?:next|last|this) (?=[mtwfs][ouehra][neduit])|day (?:after|before) |an?(?= (?:minute|hour|day|week|month|year)\\b)|https?:)`,
    "[今明昨前后去][天日晚早夜年]|大[前后]天|(?:上上|下下|[上下本这])个?(?:[周月]|星期|礼拜)|周|星期|礼拜|元月|[正中]午|午夜|半(?=个?(?:小时|[天年月]))",
  ].join("|"),
  "gi",
);
const ADDRESS = /https?:\/\/[!#-(*-~]*|[\da-f]{1,8}(?:-[\da-f]{4}){3}-[\da-f]{12}/iy;
/** A figure alone in its line or cell, where nothing can make it more than a number. Eight digits may be a date. */
const BARE_CELL = /(?<=^|[\n;|] ?)(?!\d{8}\b)\d{1,15}(?:\.\d\d?)?(?=$|[\r\n;]| ?\|)/y;
const NUMBERS = { digit: digitsAt, chinese: chineseNumberAt, word: englishNumberAt };
const ZONE_MISSES = 20;

/** Each number, date and time in a text, in order. The numbering of lists and headings is left out. */
export function mentionsIn(original: string, notation: Notation, now: number = Date.now()): Mention[] {
  const { text, placeOf } = plainText(original);
  const scan: Scan = { text, notation, now, floor: 0, zoneMisses: ZONE_MISSES };
  const isReference = referenceFinder(text);
  const mentions: Mention[] = [];
  const add = (mention: Mention): void => {
    joinNeighbours(scan, mentions, mention);
    mentions.push(mention);
    scan.floor = mention.end;
  };

  START.lastIndex = 0;
  for (let found = START.exec(text); found; found = START.exec(text)) {
    const at = found.index;
    if (isAt(BARE_CELL, text, at)) {
      const digits = text.slice(at, BARE_CELL.lastIndex);
      const number = numberMention(at, at + digits.length, [decimal(digits)]);
      number.text = digits;
      number.incidental = isReference(number);
      add(number);
      START.lastIndex = number.end;
      continue;
    }
    const script = scriptAt(text, at);
    const skipTo = isAt(ADDRESS, text, at) ? ADDRESS.lastIndex : undefined;
    const moments = skipTo ? undefined : (datesAt(scan, at, script) ?? timeAt(scan, at, script));
    let end = skipTo ?? (moments ? undefined : numberingEnd(text, at));
    if (moments) {
      if (Array.isArray(moments)) moments.forEach(add);
      else add(moments);
      end = scan.floor;
    } else if (end === undefined) {
      const numbers = tenthsAt(scan, at) ?? NUMBERS[script](scan, at);
      for (const number of numbers.mentions) {
        number.incidental ||= isReference(number);
        add(withOtherReadings(scan, number));
      }
      end = numbers.end;
    }
    START.lastIndex = Math.max(end, at + 1);
  }

  const place = (mention: Mention): void => {
    mention.text ||= text.slice(mention.start, mention.end);
    mention.end = placeOf(mention.end - 1) + 1;
    mention.start = placeOf(mention.start);
    mention.otherwise?.forEach(place);
  };
  mentions.forEach(place);
  return mentions;
}

function withOtherReadings(scan: Scan, number: NumberMention): Mention {
  const moment = dateInNumber(scan, number) ?? (number.unit ? undefined : bareHourAt(scan, number.start));
  // "Tomorrow evening at 8" leaves no doubt, and neither does a date before "at 8".
  if (
    moment?.kind === "time" &&
    (!moment.open || moment.zones || (scan.floor > 0 && number.start - scan.floor === 4))
  ) {
    moment.otherwise = [number];
    return moment;
  }
  if (moment) number.otherwise = [moment];
  bracketed(scan.text, number);
  return number;
}
