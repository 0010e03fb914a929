import { z } from "zod";
import type { Words } from "../../../journal/causes.ts";
import { type Decimal, distance, order, sum } from "../../values/decimal.ts";
import { readNumber } from "../../values/number.ts";
import { about, ambiguity, quoted } from "../../values/wording.ts";
import type { Notation, Objection, PlainRule, Scene } from "../rule.ts";
import { oneOrMore } from "../text/options.ts";
import { onEachValue } from "./each-value.ts";
import { flattened, oncePerList } from "./once-per-list.ts";

const NOT_A_NUMBER: Words = { en: "is not a number", zh: "不是数字" };

const amount = z.unknown().transform((written, context): Decimal => {
  const [only, ...others] = readNumber(written, { timeZone: "UTC" });
  if (only !== undefined && others.length === 0) return only;
  context.addIssue(only === undefined ? "expected a number" : about(written, ambiguity([only, ...others])).en);
  return z.NEVER;
});

function rangeWords(min: Decimal | undefined, max: Decimal | undefined): Words {
  if (max === undefined) return { en: `at least ${min}`, zh: `不小于 ${min}` };
  if (min === undefined) return { en: `at most ${max}`, zh: `不大于 ${max}` };
  return { en: `between ${min} and ${max}`, zh: `在 ${min} 到 ${max} 之间` };
}

export const numericRange = z
  .strictObject({ type: z.literal("numeric_range"), min: amount.optional(), max: amount.optional() })
  .transform(({ type, min, max }, context): PlainRule => {
    if (min === undefined && max === undefined) context.addIssue("expected min, max or both");
    if (min !== undefined && max !== undefined && order(min, max) > 0) {
      context.addIssue({ code: "custom", path: ["min"], message: `${min} is above max (${max})` });
    }
    const range = rangeWords(min, max);
    const holds = (number: Decimal): boolean => order(number, min ?? number) >= 0 && order(number, max ?? number) <= 0;
    return onEachValue(type, (value, { notation }) => {
      const readings = readNumber(value, notation);
      if (readings.length > 0 && readings.every(holds)) return undefined;
      const [only] = readings;
      let found: Words = readings.length > 1 ? ambiguity(readings) : NOT_A_NUMBER;
      if (readings.length === 1) {
        const isPlain = only === String(value);
        found = isPlain ? { en: "is out of range", zh: "超出范围" } : { en: `is ${only}`, zh: `即 ${only}` };
      }
      return about(value, { en: `${found.en}; it must be ${range.en}`, zh: `${found.zh}，应${range.zh}` });
    });
  });

export const sumOf = z
  .strictObject({
    type: z.literal("sum_of"),
    parts: oneOrMore(z.string().min(1)),
    tolerance: amount.refine((size) => size[0] !== "-", "expected zero or more").optional(),
  })
  .transform(
    ({ type, parts, tolerance = "0" }): PlainRule => ({
      type,
      needsFields: true,
      check: (value, scene) => checkSum(value, parts, tolerance, scene),
    }),
  );

/** The least and the greatest sum of some values, over all their readings. */
type Subtotal = { least: Decimal; most: Decimal; doubt: Words | undefined } | { problem: Words };

const subtotalOf = oncePerList((values, notation: Notation): Subtotal => {
  let [least, most] = ["0", "0"];
  let doubt: Words | undefined;
  for (const each of flattened(values)) {
    const readings = readNumber(each, notation);
    if (readings.length > 1) readings.sort(order);
    const [low, high] = [readings[0], readings.at(-1)];
    if (low === undefined || high === undefined) return { problem: about(each, NOT_A_NUMBER) };
    if (low !== high) doubt ??= about(each, ambiguity(readings));
    least = sum(least, low);
    most = doubt ? sum(most, high) : least;
  }
  return { least, most, doubt };
});

function checkSum(value: unknown, parts: string[], tolerance: Decimal, scene: Scene): Objection {
  const totals = readNumber(value, scene.notation);
  if (totals.length === 0) return about(value, NOT_A_NUMBER);
  let doubt = totals.length > 1 ? about(value, ambiguity(totals)) : undefined;

  // If the least and the greatest sum both fit, so does every reading of the parts.
  let [least, most] = ["0", "0"];
  for (const part of parts) {
    const values = scene.valuesOf(part);
    const list = part.slice(0, part.lastIndexOf("]") + 1);
    const rows = list !== "" && list !== part ? scene.valuesOf(list).length : 1;
    if (values.length < Math.max(rows, 1)) {
      return { en: `cannot be added up: ${part} is missing`, zh: `无法核对合计：缺少 ${part}` };
    }
    const subtotal = subtotalOf(values, scene.notation);
    if ("problem" in subtotal) return inPart(part, subtotal.problem);
    doubt ??= subtotal.doubt && inPart(part, subtotal.doubt);
    least = sum(least, subtotal.least);
    most = doubt ? sum(most, subtotal.most) : least;
  }

  const fits = (total: Decimal, added: Decimal): boolean =>
    total === added || order(distance(total, added), tolerance) <= 0;
  if (totals.every((total) => fits(total, least) && fits(total, most))) return undefined;
  const names = parts.join(" + ");
  return (
    doubt ?? {
      en: `${quoted(value)} is not the sum of ${names}, which is ${least}`,
      zh: `${quoted(value)} 不等于 ${names} 之和 ${least}`,
    }
  );
}

function inPart(part: string, { en, zh }: Words): Words {
  return { en: `cannot be added up: in ${part}, ${en}`, zh: `无法核对合计：${part} 中的 ${zh}` };
}
