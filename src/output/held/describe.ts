import type { Language } from "../../journal/causes.ts";
import { oneLine } from "../../journal/one-line.ts";
import { redact } from "../../journal/redact.ts";
import type { Candidate } from "../judgement.ts";

const MOST_PROBLEMS = 10;
const LONGEST_PROBLEM = 400;
/** Redaction sees this far past a cut, so that a secret across the cut is still recognised. */
const OVERLAP = 8000;

/** The start of a text, without its secrets. */
export function excerpt(text: string, longest: number): string {
  const redacted = redact(text.slice(0, longest + OVERLAP));
  const isWhole = redacted.length <= longest && text.length <= longest + OVERLAP;
  return isWhole ? redacted : `${redacted.slice(0, longest).toWellFormed()}…`;
}

export function problemLines({ problems }: Pick<Candidate, "problems">, language: Language): string[] {
  const lines = problems
    .slice(0, MOST_PROBLEMS)
    .map(({ field, rule, message }) => oneLine(excerpt(`${field ?? rule}: ${message[language]}`, LONGEST_PROBLEM)));
  return problems.length > MOST_PROBLEMS ? [...lines, `… +${problems.length - MOST_PROBLEMS}`] : lines;
}

/** As `oneLine`, but it keeps the layout, and the joiners that emoji and some scripts need. */
export function withoutControls(text: string): string {
  return text.replace(/\r\n/g, "\n").replace(/(?![\n\t]|\p{Join_Control})[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, "?");
}
