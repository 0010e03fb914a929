import type { Language, Words } from "../journal/causes.ts";
import { oneLine } from "../journal/one-line.ts";
import { excerpt, problemLines } from "../output/held/describe.ts";
import { defaultPick, type HeldOutput } from "../output/held/held.ts";
import type { Candidate } from "../output/judgement.ts";
import { parseJson } from "../protocols/json.ts";
import { indented } from "./print.ts";
import { type Column, sideBySide } from "./review-columns.ts";

const LONGEST_SHOWN = 50_000;
const NARROWEST = 40;
const DEEPEST_INDENT = 8;
const JSON_TOKEN = /"(?:[^"\\]|\\.)*"?|[{}[\],:]|\s+/g;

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
    return { heading: [`${name}${state}: ${excerpt(candidate.model, 100)}`, ...problems], lines: linesOf(candidate) };
  });
  const [left] = columns.splice(pick - 1, 1) as [Column];
  const cut = candidates.some(({ text }) => text.length > LONGEST_SHOWN) ? [WORDS.cut[language]] : [];
  if (columns.length === 0) return ["", ...left.heading, ...indented(left.lines), ...cut].map((line) => oneLine(line));
  const tables = columns.flatMap((right) => ["", ...sideBySide(left, right, Math.max(width, NARROWEST))]);
  return [...tables, "", WORDS.differs[language], ...cut];
}

function linesOf({ text }: Candidate): string[] {
  const isJson = /^\s*[{[]/.test(text) && parseJson(text) !== undefined;
  const shown = excerpt(text, LONGEST_SHOWN);
  return (isJson ? fieldByField(shown) : shown).trimEnd().split(/\r?\n/);
}

/** One field a line. Parsing it instead would round long numbers, and drop a key that is given twice. */
function fieldByField(json: string): string {
  let depth = 0;
  const newLine = (): string => `\n${"  ".repeat(Math.max(0, Math.min(depth, DEEPEST_INDENT)))}`;
  return json.replace(JSON_TOKEN, (token) => {
    if (token === ":") return ": ";
    if (token === "{" || token === "[") depth++;
    if (token === "{" || token === "[" || token === ",") return token + newLine();
    if (token !== "}" && token !== "]") return token.trim();
    depth--;
    return newLine() + token;
  });
}
