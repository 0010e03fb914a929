import { existsSync } from "node:fs";
import { findHome } from "../config/home.ts";
import { MB, readInput } from "../config/text-file.ts";
import { UsageError } from "../config/usage-error.ts";
import { BUILT_IN_CASES } from "../healer/cases/built-in/cases.ts";
import type { Case } from "../healer/cases/case.ts";
import { folderOf } from "../healer/cases/folder.ts";
import { matchCase } from "../healer/cases/match.ts";
import type { Language, Words } from "../journal/causes.ts";
import { oneLine } from "../journal/one-line.ts";
import { indented, type JsonOption, localeLanguage, print } from "./print.ts";

const NONE: Words = {
  en: "none: this does not read like a fault of OpenClaw's.",
  zh: "none：这看起来不是 OpenClaw 的故障。",
};

export async function matchText(words: string[], options: JsonOption): Promise<void> {
  const text = await textOf(words);
  const match = matchCase(await casesIn(findHome()), text);
  const language: Language = /\p{Script=Han}/u.test(text) ? "zh" : localeLanguage();
  if (!match) return print(options, { category: "none", case: null, score: 0 }, () => [NONE[language]]);
  const { id, category, title, advice } = match.case;
  print(options, { category, case: id, score: Number(match.score.toFixed(2)), title, advice }, () => [
    `${category}: ${oneLine(title[language])} (${id})`,
    ...indented([oneLine(advice[language])]),
  ]);
}

/** A log is too long for a command line, so it comes on standard input. */
async function textOf(words: string[]): Promise<string> {
  if (words.length > 0 && words.join() !== "-") return words.join(" ");
  if (process.stdin.isTTY && words.length === 0) throw new UsageError("Say what you saw, or pipe a log in.");
  return await readInput("-", 64 * MB);
}

/** The parsers for the owner's files take as long to load as the match takes, and few owners have any. */
async function casesIn(home: string): Promise<readonly Case[]> {
  if (!existsSync(folderOf(home))) return BUILT_IN_CASES;
  return (await import("../healer/cases/library.ts")).loadCases(home, console.error);
}
