import type { Language } from "../journal/causes.ts";
import { oneLine } from "../journal/one-line.ts";
import type { EvidenceName, ReviewItem } from "./item.ts";
import { EVIDENCE_LABELS, QUESTIONS } from "./words.ts";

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
    ...evidence.map(([name, text]) => `${EVIDENCE_LABELS[name][language]}: ${quote(oneLine(text, longest))}`),
    ...answerLines(item, { language, command }),
  ];
}

export function answerLines({ id, question, status }: ReviewItem, { language, command }: ItemStyle): string[] {
  const answers = status === "open" ? (["approve", "reject"] as const) : [];
  return answers.map((answer) => `${command} ${answer} ${id} → ${QUESTIONS[question][answer][language]}`);
}
