import { RE2JS } from "re2js";
import { z } from "zod";
import { DURATION_HINT, parseDurationMs } from "./duration.ts";

export const DEFAULT_PORT = 18740;

const durationMs = z.string({ error: DURATION_HINT }).transform((text, context) => {
  const value = parseDurationMs(text);
  if (value === undefined) context.addIssue(DURATION_HINT);
  return value ?? z.NEVER;
});
const positiveDurationMs = durationMs.refine((value) => value > 0, "expected a duration above zero");

/** RE2 runs in linear time, so no pattern of a user's can hang the relay. */
const pattern = z.string().transform((source, context) => {
  try {
    return RE2JS.compile(source, RE2JS.CASE_INSENSITIVE);
  } catch (error) {
    context.addIssue((error as Error).message);
    return z.NEVER;
  }
});

/** A heading with nothing under it is null in YAML, and means the defaults. */
function section<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.preprocess((value) => value ?? {}, z.strictObject(shape));
}

const delivery = z.enum(["live", "whole"]);
const httpStatus = z.int().min(100).max(599);

const errorRule = z
  .strictObject({
    name: z.string().optional(),
    status: z.union([httpStatus.transform((status) => [status]), z.array(httpStatus)]).optional(),
    host: z.string().optional(),
    match: pattern.optional(),
    verdict: z.enum(["retry", "switch", "fail"]),
  })
  .refine((rule) => rule.status || rule.match, "a rule needs `status`, `match` or both");

export const configSchema = section({
  relay: section({
    port: z.int().min(0).max(65535).default(DEFAULT_PORT),
    deliver: delivery.default("live"),
    retry: section({
      schedule: z.array(durationMs).optional(),
      hold: durationMs.prefault("12m"),
    }),
    stall: section({
      timeout: positiveDurationMs.optional(),
      race_after: positiveDurationMs.optional(),
    }),
    runaway: section({
      repeated_chars: z.int().min(1000).default(12_000),
      failing_calls: z.int().min(2).default(6),
    }),
    error_rules: z.preprocess((value) => value ?? [], z.array(errorRule)),
    models: z.preprocess(
      (value) => value ?? {},
      z.record(z.string(), section({ deliver: delivery.optional(), local: z.boolean().optional() })),
    ),
  }),
});

/** The keys are those of `config.yaml`. Every duration is in milliseconds. */
export type Config = z.output<typeof configSchema>;
export type RelayConfig = Config["relay"];
export type UserErrorRule = RelayConfig["error_rules"][number];
export type Delivery = z.output<typeof delivery>;
