import { DAY_SECONDS } from "../../values/calendar.ts";
import type { DateMention, Mention } from "../../values/mention.ts";
import { mentionsIn } from "../../values/mentions.ts";
import { CORRECTING, type Contradiction, type ReadSubject, sentenceAround } from "./contradiction.ts";

const TO = /^\s*(?:[-–—~～]{1,2}|to|until|till|through|起?至|到)\s*$/i;
/** `Moved from May 10 to May 3` is no range, and a flight may land before it leaves. */
const MOVING =
  /\b(?:mov|chang|reschedul|shift|brought|bring|pull|push|advanc|revis|updat|switch|correct|back|earlier|revers|descend|compar|flight|depart|local time)|提前|改|调|变|挪|移|倒|回|次日|航班|当地时间/i;
const START = /start|begin|开始|起始/i;
const ENDS: Record<string, string[]> = {
  start: ["end", "finish"],
  begin: ["end"],
  开始: ["结束", "截止"],
  起始: ["结束", "截止", "终止"],
};
const WEEKDAY_FIELD = /weekday|day.?of.?week|^星期/i;

/** Only for a date with a year, since any other may be of another year than we would guess. */
export function wrongWeekdays(subject: ReadSubject): Contradiction[] {
  const { prose, mentions } = subject;
  return [...mentions, ...weekdayInFields(subject)].flatMap((date) => {
    if (date.kind !== "date" || date.weekday === undefined || !date.fault || !/\d{4}|年/.test(date.text)) return [];
    if (CORRECTING.test(sentenceAround(prose, date.start, date.end))) return [];
    return { isCertain: true, en: `${date.text} ${date.fault.en}`, zh: `${date.text} ${date.fault.zh}` };
  });
}

/** Such as `date` and `weekday`, read as if they stood together. */
function weekdayInFields({ fields, notation, now }: ReadSubject): Mention[] {
  const [weekdays = [], dates = []] = [WEEKDAY_FIELD, /date$|日期$/i].map((label) =>
    [...fields].flatMap(([name, values]) => (label.test(name) ? values : [])),
  );
  return weekdays.length === 1 && dates.length === 1 ? mentionsIn(`${dates[0]} (${weekdays[0]})`, notation, now) : [];
}

export function reversedRanges(subject: ReadSubject): Contradiction[] {
  return [...rangesInProse(subject), ...rangesInFields(subject)]
    .filter(([from, to]) => isReversed(from, to))
    .map(([from, to]) => ({
      isCertain: true,
      en: `the range from ${from.text} to ${to.text} ends before it starts`,
      zh: `${from.text} 至 ${to.text} 的结束早于开始`,
    }));
}

function rangesInProse({ prose, mentions }: ReadSubject): [Mention, Mention][] {
  return mentions.flatMap((from, index): [Mention, Mention][] => {
    const to = mentions[index + 1];
    if (!to || from.kind === "number" || !TO.test(prose.slice(from.end, to.start).replace("\n", "¶"))) return [];
    return MOVING.test(sentenceAround(prose, from.start, to.end)) ? [] : [[from, to]];
  });
}

/** Such as `start_date` and `end_date`. */
function rangesInFields({ fields, notation, now }: ReadSubject): [Mention, Mention][] {
  const byName = new Map([...fields].map(([name, values]) => [name.toLowerCase(), values]));
  const read = (value: unknown): Mention | undefined =>
    typeof value === "string" ? mentionsIn(value, notation, now).at(-1) : undefined;
  return [...byName].flatMap(([name, starts]) => {
    const word = START.exec(name)?.[0] ?? "";
    const ends = ENDS[word]?.map((end) => byName.get(name.replace(word, end))).find(Boolean);
    if (ends?.length !== starts.length) return [];
    return starts.flatMap((start, index): [Mention, Mention][] => {
      const [from, to] = [read(start), read(ends[index])];
      return from && to ? [[from, to]] : [];
    });
  });
}

/** Only if no reading has it the right way round. */
function isReversed(from: Mention, to: Mention): boolean {
  if (from.kind === "date" && to.kind === "date") return isEarlier(to, from);
  if (from.kind !== "time" || to.kind !== "time") return false;
  const zoneOf = ({ zones }: typeof from): string => JSON.stringify(zones ?? []);
  if (from.zones && zoneOf(from) !== zoneOf(to)) return false;
  const areDated = from.date && to.date && from.date !== to.date;
  if (from.date && to.date && isEarlier(to.date, from.date)) return true;
  if (areDated && JSON.stringify(from.date?.readings) !== JSON.stringify(to.date?.readings)) return false;
  // Without dates, 22:00–06:00 runs overnight, and 9:00–5:00 is on a 12-hour clock.
  // The reader has already put the end of a range on the next day.
  const isBefore = (end: number, start: number): boolean =>
    end % DAY_SECONDS < start && (areDated ? end < DAY_SECONDS : end % DAY_SECONDS >= DAY_SECONDS / 2);
  return everyPair(to.readings, from.readings, isBefore);
}

function isEarlier(a: DateMention, b: DateMention): boolean {
  return everyPair(a.readings, b.readings, (one, other) => {
    if (one.year && other.year && one.year !== other.year) return one.year < other.year;
    // Without years, December 28 to January 3 crosses into the next.
    if (one.month && other.month && one.month !== other.month)
      return Boolean(one.year && other.year) && one.month < other.month;
    return Boolean(one.month && other.month) && (one.day ?? 31) < (other.day ?? 1);
  });
}

function everyPair<Value>(a: Value[], b: Value[], holds: (one: Value, other: Value) => boolean): boolean {
  return a.length > 0 && b.length > 0 && a.every((one) => b.every((other) => holds(one, other)));
}
