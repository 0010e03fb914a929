import { hash } from "node:crypto";
import { z } from "zod";
import { KB, readTextFile } from "../../config/text-file.ts";
import { UsageError } from "../../config/usage-error.ts";
import { parseSyntax } from "../../config/yaml.ts";
import type { Words } from "../../journal/causes.ts";
import { oneLine } from "../../journal/one-line.ts";
import { redact } from "../../journal/redact.ts";
import { isObject } from "../../protocols/json.ts";
import { actionSchema } from "../actions/action.ts";
import { CATEGORIES } from "../finding.ts";
import type { Case } from "./case.ts";

export const FORMAT_VERSION = 1;
export const LARGEST_FILE_BYTES = 256 * KB;

const text = z.string().trim().min(1).max(20_000);
const texts = z.array(text).max(100);
const words = z
  .union(
    [text, z.strictObject({ en: text.optional(), zh: text.optional() })],
    "expected a text, or `en` and `zh` texts",
  )
  .refine((given) => typeof given === "string" || Boolean(given.en ?? given.zh), "expected `en` or `zh`")
  .transform((given): Words => {
    const { en, zh } = typeof given === "string" ? { en: given, zh: given } : given;
    return { en: en ?? zh ?? "", zh: zh ?? en ?? "" };
  });
const symptoms = z
  .union(
    [texts, z.strictObject({ en: texts, zh: texts, de: texts }).partial()],
    "expected a list, or `en`, `zh` and `de` lists",
  )
  .transform((given): Case["symptoms"] =>
    Array.isArray(given) ? { ...Object.groupBy(given, (one) => (/\p{Script=Han}/u.test(one) ? "zh" : "en")) } : given,
  );

const draftSchema = z.strictObject({
  version: z.literal(FORMAT_VERSION, `this clawmend reads only version ${FORMAT_VERSION}`).optional(),
  id: z
    .string()
    .regex(/^[a-z0-9][a-z0-9-]{0,63}$/, "expected up to 64 lower-case letters, digits and hyphens")
    .optional(),
  category: z.enum(CATEGORIES),
  title: words,
  advice: words,
  symptoms: symptoms.default({}),
  keywords: text.optional(),
  errors: texts.default([]),
  actions: z.array(actionSchema).optional(),
  fault: text.optional(),
});

/** A case as its author writes it: one language is enough, and the id may be left out. */
export type CaseDraft = z.input<typeof draftSchema>;

/** Throws a `UsageError` that says what is wrong. */
export function parseCase(draft: unknown): Case {
  const { data, error } = draftSchema.safeParse(draft);
  if (error) {
    const problems = error.issues.map(({ path, message }) => [path.join("."), message].filter(Boolean).join(": "));
    throw new UsageError(oneLine(problems.join("; "), 500));
  }
  const { version: _, id, ...rest } = data;
  return { id: id ?? idOf(rest), ...rest };
}

/** JSON is YAML too. */
export function readDraft(file: string): object {
  const { data } = parseSyntax(readTextFile(file, LARGEST_FILE_BYTES), file);
  if (isObject(data)) return data;
  throw new UsageError('expected one case, as lines of "key: value", each with an ASCII colon and a space');
}

/** One line that names the file once, with any secret masked. */
export function problemWith(file: string, { message }: Error): string {
  return oneLine(redact(message.startsWith(file) ? message : `${file}: ${message}`));
}

/** It follows from the content, so the same case is never stored twice. */
function idOf(content: Omit<Case, "id">): string {
  return `${content.category}-${hash("sha256", JSON.stringify(content)).slice(0, 8)}`;
}
