import type { Language } from "../journal/causes.ts";
import { oneLine } from "../journal/one-line.ts";
import type { EvidenceName, ReviewItem } from "./item.ts";
import { EVIDENCE_LABELS, PICK, QUESTIONS } from "./words.ts";

/** Where evidence is shortened. */
const MOST_LINES = 12;
const OF_MANY_LINES: readonly EvidenceName[] = ["diff", "files", "candidates"];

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

/** What the item is about, for one line. */
export function gistOf({ evidence }: ReviewItem): string {
  const { effect, repair, contract, call, task } = evidence;
  return effect ?? repair ?? contract ?? call ?? task ?? "";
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

export function answerLines(
  { id, question, status, evidence }: ReviewItem,
  { language, command }: ItemStyle,
): string[] {
  const answers = status === "open" ? (["approve", "reject"] as const) : [];
  const lines = answers.map((answer) => `${command} ${answer} ${id} → ${QUESTIONS[question][answer][language]}`);
  if (status !== "open" || !evidence.candidates?.includes("\n")) return lines;
  const pick = command.startsWith("/") ? "K" : "--pick K";
  return lines.toSpliced(1, 0, `${command} approve ${id} ${pick} → ${PICK[language]}`);
}
