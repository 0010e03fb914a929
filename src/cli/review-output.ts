import type { Language, Words } from "../journal/causes.ts";
import { oneLine } from "../journal/one-line.ts";
import { LONGEST_SHOWN, linesOf } from "../output/compare/layout.ts";
import { excerpt, problemLines } from "../output/held/describe.ts";
import { defaultPick, type HeldOutput } from "../output/held/held.ts";
import { indented } from "./print.ts";
import { type Column, sideBySide } from "./review-columns.ts";

const NARROWEST = 40;

const WORDS = {
  candidate: { en: "Candidate", zh: "候选" },
  accepted: { en: "accepted", zh: "已采纳" },
  differs: { en: "! marks the lines that differ.", zh: "! 标出了不同的行。" },
  cut: {
    en: "Only the start is shown and compared. --json has the whole.",
    zh: "仅显示并比较了开头部分，全文见 --json。",
  },
} satisfies Record<string, Words>;

/** The candidate that a plain `approve` takes stands on the left of each of the others. */
export function candidateLines(
  { candidates, picked, edited }: HeldOutput,
  language: Language,
  width: number,
): string[] {
  const pick = defaultPick(candidates);
  const columns = candidates.map((candidate, index): Column => {
    const name = `${WORDS.candidate[language]} ${index + 1}${index + 1 === pick ? "*" : ""}`;
    const state = index + 1 === picked && edited === undefined ? ` (${WORDS.accepted[language]})` : "";
    const problems = problemLines(candidate, language).map((line) => `- ${line}`);
    return {
      heading: [`${name}${state}: ${excerpt(candidate.model, 100)}`, ...problems],
      lines: linesOf(candidate.text),
    };
  });
  const [left] = columns.splice(pick - 1, 1) as [Column];
  const cut = candidates.some(({ text }) => text.length > LONGEST_SHOWN) ? [WORDS.cut[language]] : [];
  if (columns.length === 0) return ["", ...left.heading, ...indented(left.lines), ...cut].map((line) => oneLine(line));
  const tables = columns.flatMap((right) => ["", ...sideBySide(left, right, Math.max(width, NARROWEST))]);
  return [...tables, "", WORDS.differs[language], ...cut];
}
