import type { Words } from "../../journal/causes.ts";
import { DAY_MS } from "../../system/time.ts";
import type { Notation } from "../rules/rule.ts";
import { clockText, comingDay, dateOf, dateText, dayOf, exists, likelyYear } from "./calendar.ts";
import type { DateMention, Mention, TimeMention } from "./mention.ts";
import { mentionsIn } from "./mentions.ts";
import { preferring } from "./number.ts";
import { holdToWeekday } from "./scan-date.ts";
import { about } from "./wording.ts";
import { dayIn, instantsOf } from "./zones.ts";

export interface Moment {
  /** As written, in days since 1970-01-01. Today if only a time was written. */
  day: number;
  dated: boolean;
  time?: { second: number; instant: number };
}

/** Several readings that are not ambiguous are the ends of a range, or a list. */
export type MomentReading = { readings: Moment[]; ambiguous: boolean } | { problem: Words };

const UNREADABLE: Words = {
  en: "is not a date; write one such as 2027-01-04",
  zh: "不是日期，请写成 2027-01-04 这样的形式",
};
const NO_DAY: Words = { en: "names no single day", zh: "没有写明具体是哪一天" };
const SKIPPED: Words = {
  en: "does not exist: the clocks skip it when daylight saving begins",
  zh: "不存在：夏令时开始时跳过了这个时间",
};
const UNIX_TIME = /^1\d{9}(\d{3})?$/;
const ZERO = "0".charCodeAt(0);
const MOST_MOMENTS = 50;
/** Most fields hold such a date, which needs no scan. */
const PLAIN_DATE = /^[1-9]\d{3}-\d\d-\d\d$/;

export function readMoment(value: unknown, notation: Notation, now: number): MomentReading {
  const text = textOf(value);
  const day = PLAIN_DATE.test(text) ? plainDay(text) : undefined;
  if (day !== undefined) return { readings: [{ day, dated: true }], ambiguous: false };
  const found = mentionsIn(text, notation, now);
  const stated = found.filter((mention) => mention.kind !== "number");
  const implied = found.flatMap(({ kind, otherwise = [] }) => (kind === "number" ? otherwise : []));
  const hasDate = stated.some(({ kind }) => kind === "date");
  const all = hasDate ? stated : [...implied.filter((mention) => mention.kind !== "number"), ...stated];
  if (all.length > MOST_MOMENTS) return { problem: about(value, NO_DAY) };

  const times = preferring(all.filter(isTime), isDeliberate);
  let dates = preferring(
    all.filter((mention) => mention.kind === "date"),
    (date) => isDeliberate(date) || times.some((time) => time.date === date),
  );
  // A weekday anywhere in the value is about its one date.
  const [onlyDate, ...moreDates] = dates.filter((date) => date.readings.length > 0);
  const [weekday, ...moreWeekdays] = dates.filter((date) => date.readings.length === 0 && !date.fault);
  if (onlyDate && weekday?.weekday && moreDates.length + moreWeekdays.length === 0) {
    holdToWeekday({ text, notation, now, floor: 0, zoneMisses: 0 }, onlyDate, weekday.weekday);
    dates = dates.filter((date) => date !== weekday);
  }
  const fault = [...dates, ...times].find((mention) => mention.fault)?.fault;
  if (fault) return { problem: about(value, fault) };
  if (dates.length + times.length === 0) return { problem: about(value, UNREADABLE) };

  const today = dayIn(notation.timeZone, now);
  const dateFor = (time: TimeMention): DateMention | undefined => (dates.length === 1 ? dates[0] : time.date);
  const groups: Moment[][] = [];
  for (const date of dates) {
    const days = daysOf(date, today);
    if (days.length === 0) return { problem: about(value, NO_DAY) };
    if (!times.some((time) => dateFor(time) === date)) groups.push(days.map((day) => ({ day, dated: true })));
  }
  for (const time of times) {
    const date = dateFor(time);
    const moments = momentsOf(time, date ? daysOf(date, today) : [today], date !== undefined, notation);
    if (moments.length === 0) return { problem: about(value, SKIPPED) };
    groups.push(moments);
  }
  return { readings: groups.flat(), ambiguous: groups.some((group) => group.length > 1) };
}

function plainDay(text: string): number | undefined {
  const twoDigits = (at: number): number => (text.charCodeAt(at) - ZERO) * 10 + text.charCodeAt(at + 1) - ZERO;
  const date = { year: twoDigits(0) * 100 + twoDigits(2), month: twoDigits(5), day: twoDigits(8) };
  return exists(date) ? dayOf(date.year, date.month, date.day) : undefined;
}

const isTime = (mention: Mention): mention is TimeMention => mention.kind === "time";
const isDeliberate = (mention: Mention): boolean => !mention.incidental;

function textOf(value: unknown): string {
  if (value instanceof Date) return value.toJSON() ?? "";
  if (typeof value !== "string" && typeof value !== "number") return "";
  const unix = UNIX_TIME.exec(String(value));
  return unix ? new Date(Number(value) * (unix[1] ? 1 : 1000)).toISOString() : String(value);
}

/** None if the mention names no single day. A weekday on its own is the coming one. */
export function daysOf({ readings, weekday }: DateMention, today: number): number[] {
  if (readings.length === 0) return weekday ? [comingDay(weekday, today)] : [];
  return readings.flatMap(({ year, month, day }) => {
    if (month === undefined || day === undefined) return [];
    const date = { year: year ?? likelyYear(month, day, today, weekday), month, day };
    return exists(date) ? dayOf(date.year, month, day) : [];
  });
}

function momentsOf(time: TimeMention, days: number[], dated: boolean, { timeZone }: Notation): Moment[] {
  const moments = new Map<number, Moment>();
  for (const day of days) {
    for (const second of time.readings) {
      for (const instant of (time.zones ?? [timeZone]).flatMap((zone) => instantsOf(zone, day, second))) {
        moments.set(instant, { day, dated, time: { second, instant } });
      }
    }
  }
  return [...moments.values()];
}

/** Such as 2027-01-04, or 2027-01-04 14:00+08:00. */
export function momentText({ day, dated, time }: Moment): string {
  if (!time) return dateText(dateOf(day));
  const wall = day * DAY_MS + time.second * 1000;
  const offset = Math.round((wall - time.instant) / 60_000) * 60;
  const clock = `${clockText(time.second)}${offset < 0 ? "-" : "+"}${clockText(Math.abs(offset))}`;
  return dated ? `${dateText(dateOf(Math.floor(wall / DAY_MS)))} ${clock}` : clock;
}
