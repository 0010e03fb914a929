import { RE2JS } from "re2js";
import { z } from "zod";
import { DURATION_HINT, parseDurationMs } from "./duration.ts";

export const durationMs = z.union([z.string(), z.number()], { error: DURATION_HINT }).transform((written, context) => {
  const value = parseDurationMs(String(written));
  if (value === undefined) context.addIssue(DURATION_HINT);
  return value ?? z.NEVER;
});
export const positiveDurationMs = durationMs.refine((value) => value > 0, "expected a duration above zero");

/** RE2 runs in linear time, so no pattern of a user's can hang the relay. */
export const pattern = z.string().transform((source, context) => {
  try {
    return RE2JS.compile(source, RE2JS.CASE_INSENSITIVE);
  } catch (error) {
    context.addIssue((error as Error).message);
    return z.NEVER;
  }
});

/** A key with nothing after it is null in YAML, and means the default. */
function withoutBlanks(value: unknown): unknown {
  if (typeof value !== "object" || Array.isArray(value)) return value ?? {};
  return Object.fromEntries(Object.entries(value ?? {}).filter(([, inner]) => inner !== null));
}

export function section<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.preprocess(withoutBlanks, z.strictObject(shape));
}

/** A list, whose brackets may be left off around one item. */
export function oneOrMore<Item extends z.ZodType>(item: Item) {
  return z.preprocess((value) => [value].flat(), z.array(item));
}

/** People put numbers in quotes. */
export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER) {
  const unquoted = (value: unknown): unknown =>
    typeof value === "string" && /^\d+$/.test(value) ? Number(value) : value;
  return z.preprocess(unquoted, z.int().min(least).max(most));
}
