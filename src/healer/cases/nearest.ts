import { type Case, phrasesOf } from "./case.ts";
import { termsIn } from "./terms.ts";
import { featuresOf, overlap, wordsOf } from "./words.ts";

/** A keyword is worth as much as sharing half of a phrase, and a quoted error more than all wording. */
const KEYWORD = 0.5;
const QUOTE = 3;

/** The case that fits best. `readings` are the text's words, as written and as the index has them. */
export function nearestCase(cases: readonly Case[], readings: string[][]): { case: Case; fit: number } | undefined {
  const features = readings.map(featuresOf);
  const lines = readings.map((words) => ` ${words.join(" ")} `).join("\n");
  const found = (terms: readonly string[]): string[][] =>
    terms.map(wordsOf).filter((words) => words.length > 0 && lines.includes(` ${words.join(" ")} `));

  const fitOf = (one: Case): number => {
    const phrases = phrasesOf(one).map((phrase) => featuresOf(wordsOf(phrase)));
    const wording = Math.max(...phrases.flatMap((phrase) => features.map((said) => overlap(said, phrase))));
    // Of two quoted errors, the longer is the more particular.
    const quote = Math.max(0, ...found(one.errors).map((words) => QUOTE + words.length));
    return wording + quote + KEYWORD * found(termsIn(one.keywords ?? "")).length;
  };
  return cases.map((one) => ({ case: one, fit: fitOf(one) })).sort((a, b) => b.fit - a.fit)[0];
}
