import { DAY_MS } from "../../system/time.ts";
import type { Notation } from "../rules/rule.ts";
import { DAY_SECONDS, dateOf, weekdayOf } from "./calendar.ts";
import { type Decimal, lookupKey, negated, product, shifted } from "./decimal.ts";
import type { DateMention, Mention, NumberMention, PartialDate, TimeMention } from "./mention.ts";
import { daysOf } from "./moment.ts";
import { areAlike, PERCENT, type Unit } from "./units.ts";
import { dayIn, instantsOf, offsetMs, type Zone } from "./zones.ts";

/** Under how many of its readings a mention is among the values. */
export type Support = "all" | "some" | "none";

/** What a text states, for asking whether another text's values are among it. */
export interface StatedValues {
  supportFor(mention: Mention): Support;
  /** Whether a time with its date is a moment that was stated, which bears out that date in any zone. */
  hasInstant(time: TimeMention): boolean;
}

const FALL =
  /(?:\b(?:fell|falls?|fallen|down|drop\w{0,4}|declin\w{1,3}|decreas\w{1,3}|reduc\w{1,5}|los[st]|losses|deficit|lower|less|cut|refund\w{0,2}|discount)\b|[降跌减亏损滑退扣]|赤字)[^\d\n.。;；]{0,16}$/i;

/** "Fell 5%" is -5%. */
export function isFall(text: string, { start }: Mention): boolean {
  return FALL.test(text.slice(Math.max(0, start - 32), start));
}

export function statedValues(mentions: Mention[], notation: Notation, now: number): StatedValues {
  const today = dayIn(notation.timeZone, now);
  const all: Mention[] = [];
  for (const mention of mentions) {
    all.push(mention);
    if (mention.otherwise) all.push(...mention.otherwise);
  }
  const numbers = numberIndex(all);
  const times = timeIndex(
    all.filter((mention) => mention.kind === "time"),
    notation.timeZone,
    today,
  );
  const dates = dateIndex(
    all.filter((mention) => mention.kind === "date"),
    times.daysAtHome,
    today,
  );
  return {
    hasInstant: times.hasInstant,
    supportFor(mention) {
      // 2:30 and CST have several readings in everyday writing, so one that fits is taken as meant.
      if (mention.kind === "time") return times.has(mention) ? "all" : "none";
      if (mention.kind === "date") return dates(mention);
      return supportOf(mention.readings, (value) => numbers(value, mention.unit));
    },
  };
}

export function withSignTurned(number: NumberMention): NumberMention {
  return { ...number, readings: number.readings.map(negated) };
}

function supportOf<Reading>(readings: Reading[], isStated: (reading: Reading) => boolean): Support {
  let count = 0;
  for (const reading of readings) if (isStated(reading)) count++;
  return count === 0 ? "none" : count === readings.length ? "all" : "some";
}

function numberIndex(mentions: Mention[]): (value: Decimal, unit: Unit | undefined) => boolean {
  const written = new Set<number | Decimal>();
  const bare = new Set<number | Decimal>();
  const dimensions = new Map<Decimal, string[]>();
  for (const mention of mentions) {
    if (mention.kind === "date") for (const { year } of mention.readings) if (year) bare.add(year);
    if (mention.kind !== "number") continue;
    const { unit } = mention;
    for (const value of mention.readings) {
      (unit ? written : bare).add(lookupKey(value));
      if (!unit) continue;
      if (unit === PERCENT) written.add(lookupKey(shifted(value, -2)));
      const base = product(value, unit.factor);
      const known = dimensions.get(base);
      if (!known) dimensions.set(base, [unit.dimension]);
      else if (!known.includes(unit.dimension)) known.push(unit.dimension);
    }
  }
  return (value, unit) => {
    if (bare.has(lookupKey(value))) return true;
    if (!unit) return written.has(lookupKey(value));
    if (dimensions.get(product(value, unit.factor))?.some((known) => areAlike(known, unit.dimension))) return true;
    return unit === PERCENT && bare.has(lookupKey(shifted(value, -2)));
  };
}

const keyOf = (year = 0, month = 0, day = 0): number => year * 10_000 + month * 100 + day;

function dateIndex(dates: DateMention[], moreDays: number[], today: number): (date: DateMention) => Support {
  /** Each date as it was written. */
  const exact = new Set<number>();
  /** Each date, and what is left of it with parts left out. */
  const implied = new Set<number>();
  const add = ({ year, month, day }: PartialDate): void => {
    exact.add(keyOf(year, month, day));
    implied
      .add(keyOf(year, month, day))
      .add(keyOf(0, month, day))
      .add(keyOf(year, month));
    implied.add(keyOf(0, month)).add(keyOf(0, 0, day));
  };
  for (const date of dates) (date.readings.length > 0 ? date.readings : daysOf(date, today).map(dateOf)).forEach(add);
  moreDays.map(dateOf).forEach(add);

  let weekdays: Set<number | undefined> | undefined;
  return (date) => {
    if (date.readings.length > 0) {
      return supportOf(
        date.readings,
        ({ year, month, day }) =>
          implied.has(keyOf(year, month, day)) || exact.has(keyOf(0, month, day)) || exact.has(keyOf(0, 0, day)),
      );
    }
    weekdays ??= new Set(dates.flatMap((each) => each.weekday ?? daysOf(each, today).map(weekdayOf)));
    return date.weekday && weekdays.has(date.weekday) ? "all" : "none";
  };
}

interface TimeIndex {
  has(time: TimeMention): boolean;
  hasInstant(time: TimeMention): boolean;
  /** The days on which the stated moments fall in the contract's zone. */
  daysAtHome: number[];
}

/** A time without a date is converted on this many of the stated days, since an offset depends on the season. */
const MOST_SEASONS = 4;
/** Comparing costs a step for each zone, and no real text names more. */
const MOST_ZONES = 16;

function timeIndex(times: TimeMention[], home: Zone, today: number): TimeIndex {
  const clocks = new Set<number>();
  const zoneless = new Set<number>();
  const instants = new Set<number>();
  const byZone = new Map<Zone, { dated: Set<number>; undated: Set<number> }>();
  const seasons = new Set<number>();
  const daysAtHome = new Set<number>();
  const daysFor = ({ date }: TimeMention): number[] => (date ? daysOf(date, today) : []);
  const instantsOn = (days: number[], { zones = [home], readings }: TimeMention): number[] => {
    const found: number[] = [];
    for (const day of days) {
      for (const zone of zones) for (const second of readings) found.push(...instantsOf(zone, day, second));
    }
    return found;
  };

  for (const time of times) {
    const days = daysFor(time);
    for (const day of days) if (seasons.size < MOST_SEASONS) seasons.add(day);
    for (const instant of instantsOn(days, time)) {
      instants.add(instant);
      if (time.zones) daysAtHome.add(dayIn(home, instant));
    }
    for (const second of time.readings) {
      const clock = second % DAY_SECONDS;
      clocks.add(clock);
      if (!time.zones) zoneless.add(clock);
      for (const zone of time.zones ?? [home]) {
        if (!byZone.has(zone) && byZone.size < MOST_ZONES) byZone.set(zone, { dated: new Set(), undated: new Set() });
        byZone.get(zone)?.[days.length > 0 ? "dated" : "undated"].add(clock);
      }
    }
  }

  const hasInstant = (time: TimeMention): boolean => instantsOn(daysFor(time), time).some((at) => instants.has(at));
  const has = (time: TimeMention): boolean => {
    // Where either side names no zone, the same clock time is the same time.
    if (time.readings.some((second) => (time.zones ? zoneless : clocks).has(second % DAY_SECONDS))) return true;
    if (hasInstant(time)) return true;
    const days = daysFor(time);
    const candidates = instantsOn(days.length > 0 ? days : seasons.size > 0 ? [...seasons] : [today], time);
    return candidates.some((instant) =>
      [...byZone].some(([zone, { dated, undated }]) => {
        const clock = ((((instant + offsetMs(zone, instant)) % DAY_MS) + DAY_MS) % DAY_MS) / 1000;
        const isAsWritten = time.readings.some((second) => second % DAY_SECONDS === clock);
        return undated.has(clock) || (dated.has(clock) && (days.length === 0 || isAsWritten));
      }),
    );
  };
  return { has, hasInstant, daysAtHome: [...daysAtHome] };
}
