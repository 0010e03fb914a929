import { z } from "zod";
import { wholeNumber } from "../../../config/fields.ts";
import type { PlainRule } from "../rule.ts";
import { canonical, textsIn } from "./texts.ts";

function occurrences(text: string, pattern: RegExp): number {
  let count = 0;
  while (pattern.test(text)) count++;
  return count;
}

const UNITS = {
  characters: {
    zh: "个字符",
    count(value: unknown): number {
      const text = canonical(textsIn(value).join(""));
      return text.length - occurrences(text, /[\udc00-\udfff]/g);
    },
  },
  words: {
    zh: "个字词",
    // Chinese is counted by the character.
    count: (value: unknown): number =>
      occurrences(textsIn(value).join(" "), /\p{sc=Han}|[\p{L}\p{N}][^\s\p{sc=Han}，。、；：—]*/gu),
  },
  items: {
    zh: "项",
    count(value: unknown): number {
      if (typeof value !== "string") return Array.isArray(value) ? value.length : 1;
      const entries = [/^#{1,6} /gm, /^(?:[-*+•] |\d{1,3}(?:[.)] |、))/gm].map((mark) => occurrences(value, mark));
      const rows = occurrences(value, /^\|/gm);
      const listed = entries.find(Boolean) ?? (rows > 1 ? rows - 2 : undefined);
      if (listed !== undefined) return listed;
      return value.split(/[;，；、\r\n]|,(?!\d{3}(?!\d))/).filter((piece) => piece.trim()).length;
    },
  },
};

export const length = z
  .strictObject({
    type: z.string(),
    min: wholeNumber(0).optional(),
    max: wholeNumber(0).optional(),
    unit: z.enum(["characters", "words", "items"]).optional(),
  })
  .refine(({ min, max }) => min !== undefined || max !== undefined, "expected `min`, `max` or both")
  .refine(({ min = 0, max = Infinity }) => min <= max, { path: ["min"], error: "is above `max`" })
  .transform(
    ({ type, min = 0, max = Infinity, unit }): PlainRule => ({
      type,
      check(value, { field, output }) {
        const name = unit ?? (Array.isArray(value) ? "items" : "characters");
        const { count, zh } = UNITS[name];
        const found = count(field === undefined && name === "characters" ? output.trim() : value);
        if (found >= min && found <= max) return undefined;
        const [en, bound] = found < min ? [`at least ${min}`, `至少应有 ${min}`] : [`at most ${max}`, `最多 ${max}`];
        return { en: `has ${found} ${name}; expected ${en}`, zh: `有 ${found} ${zh}；${bound} ${zh}` };
      },
    }),
  );
