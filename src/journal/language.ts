import type { Language } from "./causes.ts";

const SAMPLE_CHARS = 4000;

/** Undefined for a message that gives nothing away, such as "ok". */
export function languageOf(prompt: string): Language | undefined {
  // A question stands before or after whatever was pasted.
  const sample =
    prompt.length > 2 * SAMPLE_CHARS ? prompt.slice(0, SAMPLE_CHARS) + prompt.slice(-SAMPLE_CHARS) : prompt;
  const count = (pattern: RegExp): number => sample.match(pattern)?.length ?? 0;
  const han = count(/\p{Script=Han}/gu);
  const words = count(/\p{Script=Latin}+/gu);
  const japaneseOrKorean = count(/[\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}]/gu) > han / 4;
  if (japaneseOrKorean) return "en";
  if (han >= 4 || han > words) return "zh";
  return words >= 3 ? "en" : undefined;
}

/** Not from `Intl`, whose first use loads megabytes of a locale's data. */
export function localeLanguage(): Language {
  return navigator.language.startsWith("zh") ? "zh" : "en";
}
