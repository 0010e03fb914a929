import type { Words } from "../../journal/causes.ts";
import { DAY_MS } from "../../system/time.ts";
import type { PartialDate } from "./mention.ts";

// A day is a count of days since 1970-01-01, which no time zone can shift.

export const DAY_SECONDS = DAY_MS / 1000;

export const WEEKDAYS: Words[] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"].map(
  (en, at) => ({ en, zh: `星期${"一二三四五六日"[at]}` }),
);

export function weekdayName(weekday: number): Words {
  return WEEKDAYS[weekday - 1] as Words;
}

export function dayOf(year: number, month: number, day: number): number {
  return Date.UTC(year, month - 1, day) / DAY_MS;
}

export function dateOf(day: number): { year: number; month: number; day: number } {
  const date = new Date(day * DAY_MS);
  return { year: date.getUTCFullYear(), month: date.getUTCMonth() + 1, day: date.getUTCDate() };
}

/** Monday is 1, Sunday 7. */
export function weekdayOf(day: number): number {
  return ((((day + 3) % 7) + 7) % 7) + 1;
}

/** The first such weekday from `today` on. */
export function comingDay(weekday: number, today: number): number {
  return today + ((weekday - weekdayOf(today) + 7) % 7);
}

export function exists({ year = 2000, month = 1, day = 1 }: PartialDate): boolean {
  return month >= 1 && month <= 12 && day >= 1 && (day <= 28 || dayOf(year, month, day) < dayOf(year, month + 1, 1));
}

const [DAYS_AHEAD, DAYS_BEHIND] = [183, 61];

/** This year, unless the date is shortly ahead in the next or just past in the last, and `weekday` does not differ. */
export function likelyYear(month: number, day: number, today: number, weekday?: number): number {
  const { year } = dateOf(today);
  if (weekdayOf(dayOf(year, month, day)) === weekday) return year;
  if (dayOf(year + 1, month, day) - today <= DAYS_AHEAD) return year + 1;
  return today - dayOf(year - 1, month, day) <= DAYS_BEHIND ? year - 1 : year;
}

const padded = (part: number): string => String(part).padStart(2, "0");

export function dateText({ year, month, day }: PartialDate): string {
  return [year, month, day].flatMap((part) => (part === undefined ? [] : padded(part))).join("-");
}

export function clockText(second: number): string {
  const clock = `${padded(Math.floor(second / 3600) % 24)}:${padded(Math.floor(second / 60) % 60)}`;
  return second % 60 === 0 ? clock : `${clock}:${padded(second % 60)}`;
}
