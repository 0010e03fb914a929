import { z } from "zod";
import type { Words } from "../../../journal/causes.ts";
import { DAY_MS, MINUTE_MS } from "../../../system/time.ts";
import { DAY_SECONDS, dateOf, dateText, weekdayName, weekdayOf } from "../../values/calendar.ts";
import { type Moment, type MomentReading, momentText, readMoment } from "../../values/moment.ts";
import { weekdayNamed } from "../../values/scan-date.ts";
import { about, ambiguity, quoted } from "../../values/wording.ts";
import { dayIn, offsetMs } from "../../values/zones.ts";
import type { Notation, Objection, PlainRule, Scene } from "../rule.ts";
import { onEachValue } from "./each-value.ts";
import { flattened, oncePerList } from "./once-per-list.ts";

/** A field's rules, and a rule's bounds, ask about one value in turn. */
let lastRead: { value: unknown; notation: Notation; now: number; read: MomentReading } | undefined;
const LONGEST_KEPT = 200;

function momentIn(value: unknown, { notation, now }: Scene): MomentReading {
  if (lastRead?.notation === notation && lastRead.value === value && lastRead.now === now) return lastRead.read;
  const read = readMoment(value, notation, now);
  if (typeof value === "string" && value.length <= LONGEST_KEPT) lastRead = { value, notation, now, read };
  return read;
}

/** `objectTo` gives a clause to follow the value. The rule must hold under every reading. */
function checkMoments(value: unknown, scene: Scene, objectTo: (moment: Moment) => Objection): Objection {
  const read = momentIn(value, scene);
  if ("problem" in read) return read.problem;
  const objections = read.readings.map(objectTo);
  const objection = objections.find((each) => each !== undefined);
  if (!objection) return undefined;
  if (!read.ambiguous) return about(value, objection);
  const { en, zh } = ambiguity(read.readings.map(momentText));
  return about(
    value,
    objections.includes(undefined)
      ? { en: `${en}; under one reading it ${objection.en}`, zh: `${zh}，其中一种理解${objection.zh}` }
      : { en: `${objection.en} (it ${en})`, zh: `${objection.zh}（${zh}）` },
  );
}

/** Above zero if `a` is later. Times count only if both have one. */
function difference(a: Moment, b: Moment): number {
  // A time without a date is on the other's day.
  if (a.time && b.time) return a.time.instant - b.time.instant - (a.dated && b.dated ? 0 : (a.day - b.day) * DAY_MS);
  return a.day - b.day;
}

const limit = z.union([z.string(), z.number(), z.date()], { error: "expected a date such as 2027-01-04" }).check(
  z.superRefine((value, context) => {
    const read = readMoment(value, { timeZone: "UTC" }, Date.now());
    if ("problem" in read) context.addIssue(read.problem.en);
    else if (read.readings.length > 1) context.addIssue(about(value, ambiguity(read.readings.map(momentText))).en);
  }),
);

const NO_DATE: Words = { en: "has a time but no date", zh: "只有时间，没有日期" };
const SIDES = {
  date_after: { sign: 1, strict: { en: "is not after", zh: "不晚于" }, inclusive: { en: "is before", zh: "早于" } },
  date_before: { sign: -1, strict: { en: "is not before", zh: "不早于" }, inclusive: { en: "is after", zh: "晚于" } },
};

interface Bound {
  written: unknown;
  readings: Moment[];
  ambiguous: boolean;
}

/** What `difference` may compare two moments by. */
const MEASURES: ((moment: Moment) => number)[] = [
  ({ day }) => day,
  ({ time }) => time?.instant ?? 0,
  ({ day, time }) => (time ? time.instant - day * DAY_MS : 0),
];

/** A date that is past the few furthest of each kind is past them all. */
function furthestOf(values: readonly unknown[], sign: number, { notation, now }: Scene): Bound[] | { problem: Words } {
  const furthest: { bound: Bound; reach: number }[] = [];
  for (const written of flattened(values)) {
    const read = readMoment(written, notation, now);
    if ("problem" in read) return read;
    const bound = { written, readings: read.readings, ambiguous: read.ambiguous };
    for (const moment of read.readings) {
      const kind = moment.time ? (moment.dated ? 2 : 1) : 0;
      let slot = kind * MEASURES.length;
      for (const measure of MEASURES) {
        const reach = sign * measure(moment);
        if (reach > (furthest[slot]?.reach ?? -Infinity)) furthest[slot] = { bound, reach };
        slot++;
      }
    }
  }
  return [...new Set(Object.values(furthest).map(({ bound }) => bound))];
}

function dateLimit(type: keyof typeof SIDES): z.ZodType<PlainRule> {
  const options = z.strictObject({
    type: z.literal(type),
    value: limit.optional(),
    field: z.string().min(1).optional(),
    inclusive: z.boolean().default(false),
  });
  return options.transform(({ value: fixed, field, inclusive }, context) => {
    if ((fixed === undefined) === (field === undefined)) context.addIssue("expected either value or field");
    const { sign, [inclusive ? "inclusive" : "strict"]: wrong } = SIDES[type];
    const boundsOf = oncePerList((values, scene: Scene) => furthestOf(values, sign, scene));
    let given: { notation: Notation; now: number; bounds: ReturnType<typeof furthestOf> } | undefined;
    /** The limit may be "tomorrow", so it is read again for each output, but not for each row. */
    const fixedBounds = (scene: Scene): ReturnType<typeof furthestOf> => {
      const { notation, now } = scene;
      if (given?.now !== now || given.notation !== notation)
        given = { notation, now, bounds: furthestOf([fixed], sign, scene) };
      return given.bounds;
    };
    const rule = onEachValue(type, (value, scene) => {
      const bounds = field === undefined ? fixedBounds(scene) : boundsOf(scene.valuesOf(field), scene);
      if ("problem" in bounds) {
        return { en: `cannot be compared: ${bounds.problem.en}`, zh: `无法比较：${bounds.problem.zh}` };
      }
      if (bounds.length === 0) return { en: `cannot be compared: ${field} is missing`, zh: `无法比较：缺少 ${field}` };
      for (const bound of bounds) {
        const objection = checkMoments(value, scene, (moment) => {
          const broken = bound.readings.find((each) => {
            const lead = sign * difference(moment, each);
            return inclusive ? lead < 0 : lead <= 0;
          });
          if (!moment.dated && bound.readings.some(({ time }) => !time)) return NO_DATE;
          if (!broken) return undefined;
          const name = field === undefined ? momentText(broken) : `${field} (${quoted(bound.written)})`;
          if (!bound.ambiguous) return { en: `${wrong.en} ${name}`, zh: `${wrong.zh} ${name}` };
          const { en, zh } = ambiguity(bound.readings.map(momentText));
          return { en: `${wrong.en} ${name}, which ${en}`, zh: `${wrong.zh} ${name}，后者${zh}` };
        });
        if (objection) return objection;
      }
      return undefined;
    });
    return { ...rule, needsFields: field !== undefined };
  });
}

export const dateAfter = dateLimit("date_after");
export const dateBefore = dateLimit("date_before");

const allowedDay = z.unknown().transform((written, context) => {
  const text = String(written).trim();
  const day = /^[0-7]$/.test(text) ? Number(text) || 7 : weekdayNamed(text);
  if (day === undefined) context.addIssue("expected 1 (Monday) to 7 (Sunday), or a weekday's name");
  return day ?? z.NEVER;
});

export const weekday = z
  .strictObject({ type: z.literal("weekday"), allowed: z.array(allowedDay).min(1) })
  .transform(({ type, allowed }) =>
    onEachValue(type, (value, scene) =>
      checkMoments(value, scene, ({ day, dated }) => {
        if (!dated) return NO_DATE;
        if (allowed.includes(weekdayOf(day))) return undefined;
        const [found, names] = [weekdayName(weekdayOf(day)), allowed.map(weekdayName)];
        return {
          en: `is a ${found.en}; allowed: ${names.map(({ en }) => en).join(", ")}`,
          zh: `是${found.zh}，只允许${names.map(({ zh }) => zh).join("、")}`,
        };
      }),
    ),
  );

export const notInPast = z.strictObject({ type: z.literal("not_in_past") }).transform(({ type }) =>
  onEachValue(type, (value, scene) => {
    const { now, notation } = scene;
    const today = dayIn(notation.timeZone, now);
    return checkMoments(value, scene, ({ day, time }) => {
      // 14:00 lasts until 14:01.
      if (time ? time.instant + MINUTE_MS > now : day >= today) return undefined;
      const instant = now - (now % MINUTE_MS);
      const second = ((instant + offsetMs(notation.timeZone, now)) / 1000) % DAY_SECONDS;
      const present = time
        ? momentText({ day: today, dated: true, time: { second, instant } })
        : dateText(dateOf(today));
      return { en: `is in the past (it is now ${present})`, zh: `已经过去（现在是 ${present}）` };
    });
  }),
);
