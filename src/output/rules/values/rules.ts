import type { z } from "zod";
import type { PlainRule } from "../rule.ts";
import { agreesWithSource } from "./agrees-with-source.ts";
import { dateAfter, dateBefore, notInPast, weekday } from "./dates.ts";
import { numericRange, sumOf } from "./numbers.ts";

/** Each schema reads a rule as it is written, and gives the rule. */
export const VALUE_RULES: Record<string, z.ZodType<PlainRule>> = {
  numeric_range: numericRange,
  sum_of: sumOf,
  date_after: dateAfter,
  date_before: dateBefore,
  weekday,
  not_in_past: notInPast,
  agrees_with_source: agreesWithSource,
};
