import { normalized } from "../../values/normalized.ts";

const LIST_MARKER = /^\s*(?:[-*+•] +|\d{1,3}[.)] +|\d{1,3}、)/;

/** Every string, number and boolean in a value, and with `withKeys` the keys too. */
export function textsIn(value: unknown, withKeys = false, texts: string[] = []): string[] {
  if (typeof value !== "object") texts.push(String(value));
  else if (Array.isArray(value)) for (const item of value) textsIn(item, withKeys, texts);
  else {
    for (const [key, inner] of Object.entries(value ?? {})) {
      if (withKeys) texts.push(key);
      textsIn(inner, withKeys, texts);
    }
  }
  return texts;
}

/** The same on whichever system it was saved: lines end in LF, and an accent is one character with its letter. */
export function canonical(text: string): string {
  return normalized(text, "NFC").replace(/\r\n?/g, "\n");
}

/** The items of a Markdown list, without their markers. Undefined for any other text. */
export function bulletsIn(text: string): string[] | undefined {
  if (!LIST_MARKER.test(text)) return undefined;
  return text
    .split(/[\r\n]+/)
    .filter((line) => line.trim())
    .map((line) => line.replace(LIST_MARKER, "").trim());
}
