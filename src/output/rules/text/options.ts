import { z } from "zod";

/** YAML reads a bare `8080` or `true` as no string. */
export const word = z.preprocess(
  (written) => (typeof written === "number" || typeof written === "boolean" ? String(written) : written),
  z
    .string()
    .trim()
    .regex(/[^\s\p{Cf}]/u, "is blank"),
);

export function oneOrMore<Item extends z.ZodType>(item: Item) {
  const listed = (written: unknown): unknown => (written === undefined || Array.isArray(written) ? written : [written]);
  return z.preprocess(listed, z.array(item).min(1, "is an empty list"));
}

/** Each entry is one thing's names, so `K8s: Kubernetes` and `Kubernetes: [K8s]` say the same. */
export const aliases = z.record(z.string(), oneOrMore(word)).default({});
