import type { Language } from "../journal/causes.ts";
import { oneLine } from "../journal/one-line.ts";
import type { EvidenceName, ReviewItem } from "./item.ts";
import { EVIDENCE_LABELS, QUESTIONS } from "./words.ts";

/** Where evidence is shortened. */
const MOST_LINES = 12;
const OF_MANY_LINES: readonly EvidenceName[] = ["diff", "files"];

export interface ItemStyle {
  language: Language;
  /** What stands before `approve 3`, such as `/clawmend`. */
  command: string;
  /** The most characters of each piece of evidence. */
  longest?: number;
  /** Keeps evidence from being read as markup. */
  quote?(line: string): string;
}

export function titleOf({ id, question }: ReviewItem, language: Language): string {
  return `#${id} ${QUESTIONS[question].title[language]}`;
}

/** The item with its evidence and, while it is open, what each answer does. */
export function itemLines(item: ReviewItem, { language, command, longest, quote = String }: ItemStyle): string[] {
  const evidence = Object.entries(item.evidence) as [EvidenceName, string][];
  return [
    titleOf(item, language),
    ...evidence.flatMap(([name, text]) => {
      const label = EVIDENCE_LABELS[name][language];
      if (!OF_MANY_LINES.includes(name)) return `${label}: ${quote(oneLine(text, longest))}`;
      const lines = text.trimEnd().split("\n");
      const shown = longest && lines.length > MOST_LINES ? [...lines.slice(0, MOST_LINES), "…"] : lines;
      return [`${label}:`, ...shown.map((line) => `  ${quote(oneLine(line, longest))}`)];
    }),
    ...answerLines(item, { language, command }),
  ];
}

export function answerLines({ id, question, status }: ReviewItem, { language, command }: ItemStyle): string[] {
  const answers = status === "open" ? (["approve", "reject"] as const) : [];
  return answers.map((answer) => `${command} ${answer} ${id} → ${QUESTIONS[question][answer][language]}`);
}
