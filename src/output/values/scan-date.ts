import { isAt, matchAt } from "../../system/match-at.ts";
import {
  comingDay,
  DAY_SECONDS,
  dateOf,
  dateText,
  dayOf,
  exists,
  likelyYear,
  WEEKDAYS,
  weekdayName,
  weekdayOf,
} from "./calendar.ts";
import { smallNumber } from "./chinese-numerals.ts";
import { DAY_WORD, smallWords } from "./english-numerals.ts";
import type { DateMention, NumberMention, PartialDate, Scan } from "./mention.ts";
import { anyOf, byWord, sticky, THROUGH } from "./patterns.ts";
import { piecesOf } from "./scan-number.ts";
import type { Script } from "./scan-time.ts";
import { dayIn } from "./zones.ts";

const MONTH_NAMES = "january february march april may june july august september october november december".split(" ");
const MONTHS = byWord(MONTH_NAMES.map((name, at) => [`${name},${name.slice(0, 3)}`, at + 1])).set("sept", 9);
const WEEKDAY_NAMES = byWord([
  ...WEEKDAYS.map(({ en }, at): [string, number] => [`${en},${en.slice(0, 3)}`.toLowerCase(), at + 1]),
  ["tues", 2],
  ["thur,thurs", 4],
]);
const DAYS_FROM_TODAY = byWord([
  ["大前天", -3],
  ["day before yesterday,前天", -2],
  ["yesterday,昨天,昨日,昨晚", -1],
  ["today,tonight,今天,今日,今晚,今早,今夜", 0],
  ["tomorrow,明天,明日,明晚,明早", 1],
  ["day after tomorrow,后天", 2],
  ["大后天", 3],
]);
/** Of weeks, months or years. */
const STEPS = byWord([
  ["上上,前", -2],
  ["上,去,last", -1],
  ["本,这,今,this", 0],
  ["下,明,next", 1],
  ["下下,后", 2],
]);

export const DATE_WORDS = [...MONTHS.keys(), ...WEEKDAY_NAMES.keys(), "today", "tonight", "tomorrow", "yesterday"];

const YEAR = "(?<y>[12]\\d{3})(?![\\d:])";
const SHORT_YEAR = "(?:,? '|,? (?=\\d\\d$))(?<short>\\d\\d)\\b";
const MONTH = `(?<name>${anyOf(MONTHS.keys())})(?![a-z])`;
const DAY = `(?:\\d\\d?(?:st|nd|rd|th)?(?!\\d|[:.,]\\d\\d?\\b|,\\d{3}\\b| ?[ap]\\.?m\\b|%)|${DAY_WORD}\\b)`;
const COUNT = "(?:\\d\\d?|[一二三四五六七八九十]{1,3})";
const CHINESE_DAY = `(?<d>${COUNT})(?: ?[日号]?(?:${THROUGH}|[、和])(?<last>${COUNT}))? ?[日号]`;
const CHINESE_MONTH = `(?:(?<y>\\d{4}|\\d\\d|[〇零一二三四五六七八九]{4}) ?年 ?|(?<years>[今明去前后])年)?(?<m>${COUNT}|元) ?月`;
const DAY_FIRST = `(?<d>${DAY})(?:(?:${THROUGH}| and )(?<last>${DAY}))?(?: of |\\. |[-/ ])?${MONTH}(?:\\.?,?[-/ ]?${YEAR}|-(?<yy>\\d\\d)\\b|${SHORT_YEAR})?`;
const CHINESE_FORMS = [
  `${CHINESE_MONTH} ?${CHINESE_DAY}`,
  `${CHINESE_MONTH}(?:份|(?<d>\\d\\d?|[二三]?十[一二三四五六七八九]?)(?![\\d\\u4e00-\\u9fff%]|[.,:]\\d))?`,
];
const FORMS: Record<Script, RegExp[]> = {
  digit: [
    "(?<y>[1-9]\\d{3})(?<mark>[-/.]) ?(?<m>\\d\\d?)\\k<mark> ?(?<d>\\d\\d?)(?!\\d|\\.\\d)",
    `(?<a>\\d\\d?)(?<mark>[-/.]) ?(?<b>\\d\\d?)\\k<mark> ?${YEAR}`,
    "(?<a>\\d\\d?)(?<mark>/|(?<=\\d\\d)[-.](?=\\d\\d))(?<b>\\d\\d?)\\k<mark>(?<yy>\\d\\d)(?![\\d/]|[-.]\\d)",
    "(?<y>[12]\\d{3})(?<m>\\d\\d)(?<d>\\d\\d)(?=T\\d)",
    ...CHINESE_FORMS,
    DAY_FIRST,
    `${YEAR}[- ]${MONTH}[- ](?<d>${DAY})`,
    "(?<y>(?:19|20)\\d\\d)[-/](?<m>0[1-9]|1[0-2])(?![\\d/-])",
    "(?<a>\\d\\d?)(?<mark>/)(?<b>\\d\\d?)(?![\\d/%]|\\.\\d)",
  ].map(sticky),
  chinese: [...CHINESE_FORMS, `(?<months>上上|下下|[上下本这])个?月 ?${CHINESE_DAY}`].map(sticky),
  word: [
    `${MONTH}\\.?[- ]?(?:the )?(?<d>${DAY})(?:${THROUGH}(?<last>${DAY})(?! ${anyOf(MONTHS.keys())}))?(?:(?:, ?|[- ])${YEAR}|(?= [\\d:]{8}(?: [A-Z]{3,4})? (?<late>\\d{4}))|${SHORT_YEAR}|)`,
    DAY_FIRST,
    `${MONTH}(?:\\.?,? (?:of )?${YEAR})?`,
  ].map(sticky),
};
const MAY_BE_DATE =
  /\d{1,4}(?:[-/~、和至到]|\.\d\d?\.|\. | ?[年月]|\d{4}T|st|nd|rd|th| ?(?:[adfjmnos][aceopu][bcglnprtvy]|[-~]|t[ohi]|un|and|of))/iy;

const WEEKDAY = `(?:(?<step>next|last|this) )?(?<en>${anyOf(WEEKDAY_NAMES.keys())})\\b(?:,? (?<week>next|last|this) week)?|(?<steps>上上|下下|[上下本这])?个?(?:周|星期|礼拜)(?<zh>[一二三四五六日天]|[1-7](?!\\d))(?![次度])`;
const WEEKDAY_ALONE = sticky(WEEKDAY);
const WEEKDAY_AFTER = sticky(`(?: ?\\(| |(?<comma>[,，] ?))?(?:${WEEKDAY})\\)?`);
const BEFORE_DATE = /[.,，]{0,2} ?(?:the |\()?/iy;
const CLAUSE_GOES_ON = /(?![上下中早晚凌])[\u4e00-\u9fff]|,? (?:\d\d? )?[A-Z][a-z]{2}/y;
const RELATIVE = sticky(anyOf(DAYS_FROM_TODAY.keys()));
const IS_LED_IN = /(?<=\b(?:in|of|by|since|until|from|during) )/iy;

const todayOf = ({ notation, now }: Scan): number => dayIn(notation.timeZone, now);

function dateMention(start: number, end: number, readings: PartialDate[], weekday?: number): DateMention {
  return {
    kind: "date",
    start,
    end,
    text: "",
    readings,
    weekday,
    fault: undefined,
    incidental: false,
    otherwise: undefined,
  };
}

/** Two for a range such as "4-6 January". */
export function datesAt(scan: Scan, at: number, script: Script): DateMention[] | undefined {
  if (script === "digit" && !isAt(MAY_BE_DATE, scan.text, at)) return undefined;
  const dates = calendarDatesAt(scan, at, script);
  if (!dates) return script === "digit" ? undefined : (weekdayAt(scan, at) ?? relativeAt(scan, at));
  const last = dates.at(-1) as DateMention;
  const after = last.readings[0]?.day ? matchAt(WEEKDAY_AFTER, scan.text, last.end) : null;
  if (after?.groups && !(after.groups.comma && isAt(CLAUSE_GOES_ON, scan.text, last.end + after[0].length))) {
    last.end += after[0].length;
    holdToWeekday(scan, last, weekdayIn(after.groups));
  }
  return dates;
}

function calendarDatesAt(scan: Scan, at: number, script: Script): DateMention[] | undefined {
  for (const form of FORMS[script]) {
    const found = matchAt(form, scan.text, at);
    if (found) return datesOf(scan, found);
  }
  return undefined;
}

function datesOf(scan: Scan, found: RegExpExecArray): DateMention[] | undefined {
  const { y, yy, short, late, years, months, m, name, d, last, a, b, mark } = found.groups ?? {};
  const [start, end] = [found.index, found.index + found[0].length];
  const writtenYear = y ?? yy ?? short ?? late;
  let year = writtenYear === undefined ? undefined : smallNumber(writtenYear);
  if (year !== undefined && year < 100) year += year < 70 ? 2000 : 1900;
  if (years) year = dateOf(todayOf(scan)).year + (STEPS.get(years) ?? 0);
  let month = name ? MONTHS.get(name.toLowerCase()) : m === "元" ? 1 : m ? smallNumber(m) : undefined;
  if (months) {
    const today = dateOf(todayOf(scan));
    ({ year, month } = dateOf(dayOf(today.year, today.month + (STEPS.get(months) ?? 0), 1)));
  }
  // "5 may be enough" is no date.
  if (name && !year && (d ? /^(?:may|mar|march)$/ : /^[a-z]|^.{3}$(?<!May)/).test(name) && !/\d[a-z]/.test(d ?? "")) {
    return undefined;
  }

  const dayNumber = (written: string): number => (/^[a-z]/i.test(written) ? smallWords(written) : smallNumber(written));
  const readings = a
    ? eitherOrder(scan, Number(a), Number(b), year, mark)
    : [{ year, month, day: d === undefined ? undefined : dayNumber(d) }];
  const date = existing(dateMention(start, end, readings));
  if (a && !y) {
    if (date.fault && !yy) return undefined;
    date.otherwise = piecesOf(scan.text, start, end);
  }
  if (name && !d && !year) date.incidental = !isAt(IS_LED_IN, scan.text, start);
  return last ? [date, existing(dateMention(start, end, [{ year, month, day: dayNumber(last) }]))] : [date];
}

function eitherOrder({ notation }: Scan, a: number, b: number, year?: number, mark?: string): PartialDate[] {
  const dmy = { year, month: b, day: a };
  const mdy = { year, month: a, day: b };
  if (notation.dateOrder) return [notation.dateOrder === "dmy" ? dmy : mdy];
  // Where dates are written with dots, the day comes first.
  return a === b || (mark === "." && exists(dmy)) ? [dmy] : [dmy, mdy];
}

function existing(date: DateMention): DateMention {
  if (date.readings.every(exists)) return date;
  date.readings = date.readings.filter(exists);
  if (date.readings.length === 0) date.fault = { en: "is not a date that exists", zh: "是不存在的日期" };
  return date;
}

/** Keeps the readings that fall on the weekday. */
export function holdToWeekday(scan: Scan, date: DateMention, weekday: number): void {
  const days = date.readings.map(({ year, month = 1, day = 1 }) =>
    dayOf(year ?? likelyYear(month, day, todayOf(scan), weekday), month, day),
  );
  const agreeing = date.readings.filter((_, at) => weekdayOf(days[at] ?? 0) === weekday);
  date.weekday = weekday;
  date.otherwise = undefined;
  if (agreeing.length > 0) date.readings = agreeing;
  else if (days[0] !== undefined) {
    const [shown, real, said] = [dateText(dateOf(days[0])), weekdayName(weekdayOf(days[0])), weekdayName(weekday)];
    date.fault = {
      en: `names the wrong weekday: ${shown} is a ${real.en}, not a ${said.en}`,
      zh: `中的星期有误：${shown} 是${real.zh}，不是${said.zh}`,
    };
  }
}

function weekdayIn({ en, zh = "" }: Record<string, string | undefined>): number {
  if (en) return WEEKDAY_NAMES.get(en.toLowerCase()) ?? 0;
  return zh === "日" || zh === "天" ? 7 : smallNumber(zh);
}

/** A weekday's name on its own, in either language. */
export function weekdayNamed(name: string): number | undefined {
  const found = matchAt(WEEKDAY_ALONE, name, 0);
  return found?.groups && found[0] === name ? weekdayIn(found.groups) : undefined;
}

function weekdayAt(scan: Scan, at: number): DateMention[] | undefined {
  const { text } = scan;
  const found = matchAt(WEEKDAY_ALONE, text, at);
  if (!found?.groups) return undefined;
  const { step, week, steps, en } = found.groups;
  const weekday = weekdayIn(found.groups);
  const end = at + found[0].length;

  const dateAt = end + (matchAt(BEFORE_DATE, text, end)?.[0].length ?? 0);
  const dates = calendarDatesAt(scan, dateAt, scriptAt(text, dateAt));
  const [first] = dates ?? [];
  if (first && (first.fault || first.readings[0]?.day)) {
    first.start = at;
    holdToWeekday(scan, first, weekday);
    return dates;
  }

  const way = STEPS.get((week ?? steps ?? step ?? "").toLowerCase());
  if (way === undefined) {
    const date = dateMention(at, end, [], weekday);
    // Sun, sat and wed are words too.
    date.incidental = en !== undefined && !/day$/i.test(en);
    return date.incidental && /^[a-z]/.test(en ?? "") && text.length > end - at ? undefined : [date];
  }
  const today = todayOf(scan);
  const inThatWeek = today - weekdayOf(today) + weekday + 7 * way;
  // "Next Friday" is the coming one to some, and next week's to others.
  const nearest = way < 0 ? comingDay(weekday, today - 7) : comingDay(weekday, today + way);
  const days = step && nearest !== inThatWeek ? [nearest, inThatWeek] : [inThatWeek];
  return [dateMention(at, end, days.map(dateOf), weekday)];
}

function relativeAt(scan: Scan, at: number): DateMention[] | undefined {
  const word = matchAt(RELATIVE, scan.text, at)?.[0];
  const days = DAYS_FROM_TODAY.get(word?.toLowerCase() ?? "");
  if (word === undefined || days === undefined) return undefined;
  const date = dateMention(at, at + word.length, [dateOf(todayOf(scan) + days)]);
  // "Today" often means only "now", and 之前天气 and 说明天气 hold no day.
  date.incidental = days === 0 || /[之以目当然最说证表聪]/.test(scan.text[at - 1] ?? "");
  return [date];
}

const COMPACT = /((?:19|20)\d\d)(\d\d)(\d\d)$/y;
const DAY_ALONE = /[日号](?![内线楼])|(?<=\bthe \d\d?)(?:st|nd|rd|th)\b/iy;
const LATER = /(?:之|以)?后| (?:from (?:now|today)|later)/y;
const EARLIER = /(?:之|以)?前| ago/y;
const IN = /(?<=\bin )/iy;

/** The date that a number may also be: 20270104, 4号, "in 3 days". */
export function dateInNumber(scan: Scan, { start, end, unit, readings }: NumberMention): DateMention | undefined {
  const { text } = scan;
  const count = Number(readings[0]);
  if (unit) {
    const days = (count * Number(unit.factor)) / DAY_SECONDS;
    if (
      unit.dimension !== "time" ||
      Number(unit.factor) < DAY_SECONDS ||
      !Number.isInteger(days) ||
      Math.abs(days) > 1e4
    )
      return;
    const way = isAt(EARLIER, text, end) ? -1 : isAt(LATER, text, end) || isAt(IN, text, start) ? 1 : 0;
    return way === 0 ? undefined : dateMention(start, end, [dateOf(todayOf(scan) + way * days)]);
  }
  if (count <= 31 && isAt(DAY_ALONE, text, end)) return dateMention(start, end, [{ day: count }]);
  const [, year, month, day] = (end - start === 8 && matchAt(COMPACT, text.slice(start, end), 0)) || [];
  if (year === undefined) return undefined;
  const date = { year: Number(year), month: Number(month), day: Number(day) };
  return exists(date) ? dateMention(start, end, [date]) : undefined;
}

export function scriptAt(text: string, at: number): Script {
  const code = text.charCodeAt(at);
  return code > 127 ? "chinese" : code <= 57 ? "digit" : "word";
}
