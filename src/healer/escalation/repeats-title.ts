import type { Words } from "../../journal/causes.ts";

/** Judged in English for every language, since a translation may say the same in other words. */
export function repeatsTitle(detail: Words, title: Words | undefined): boolean {
  return detail.en.replace(/\.$/, "") === title?.en;
}
