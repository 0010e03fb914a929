import { z } from "zod";
import { condition } from "./condition.ts";

const place = {
  model: z.string().min(1),
  /** Without it, the model is at the provider of the request in hand. */
  base_url: z.url({ protocol: /^https?$/, error: "expected a URL that begins with http:// or https://" }).optional(),
  api_key_env: z
    .string()
    .regex(/^[A-Z_][A-Z\d_]*$/, "expected the name of an environment variable, not the key itself")
    .optional(),
  api: z.enum(["chat", "responses", "messages", "ollama"]).optional(),
};

const named = (value: unknown): unknown => (typeof value === "string" ? { model: value } : value);

/** A model's name, or the name and where to find it. */
export const modelChoice = z.preprocess(named, z.strictObject(place));

const fallback = z.preprocess(
  named,
  z.strictObject({ ...place, condition: condition.optional(), fields_only: z.boolean().default(false) }),
);

/** The models to turn to. With `primary`, only requests for that model are concerned. */
export const modelStrategy = z.strictObject({
  primary: z.string().min(1).optional(),
  fallbacks: z.array(fallback).min(1),
});

export type ModelChoice = z.output<typeof modelChoice>;
export type Fallback = z.output<typeof fallback>;
export type ModelStrategy = z.output<typeof modelStrategy>;
