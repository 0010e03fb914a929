import { existsSync, statSync } from "node:fs";
import { basename, join, parse } from "node:path";
import { findHome } from "../config/home.ts";
import { loadConfig } from "../config/load.ts";
import { readInput } from "../config/text-file.ts";
import { UsageError } from "../config/usage-error.ts";
import type { Language, Words } from "../journal/causes.ts";
import { oneLine } from "../journal/one-line.ts";
import { contractsFolder, isContractName, namesIn } from "../output/contracts/book.ts";
import { hint } from "../output/contracts/hints.ts";
import { loadContract } from "../output/contracts/load.ts";
import { MAX_OUTPUT_BYTES } from "../output/contracts/reading/read.ts";
import type { Judgement } from "../output/judgement.ts";
import { verifyOutput } from "../verify.ts";
import { indented, type JsonOption, localeLanguage, print } from "./print.ts";

interface Options extends JsonOption {
  source?: string;
  upstream?: URL;
  model?: string;
  apiKeyEnv?: string;
}

const WORDS = {
  valid: { en: "Valid", zh: "通过" },
  invalid: { en: "Not valid", zh: "未通过" },
  doubtful: { en: "Doubtful", zh: "存疑" },
  output: { en: "the output", zh: "输出" },
  unchecked: { en: "Not checked", zh: "未检查" },
  confidence: { en: "Confidence", zh: "置信度" },
} satisfies Record<string, Words>;

export async function verifyCommand(name: string, file: string, options: Options): Promise<void> {
  const home = findHome();
  const contract = loadContract(contractFile(name, contractsFolder(home)));
  if (file === "-" && options.source === "-") throw new UsageError("Only one of the output and its source can be -");
  const output = await readInput(file, MAX_OUTPUT_BYTES);
  const source = options.source === undefined ? undefined : await readInput(options.source, MAX_OUTPUT_BYTES);
  const embeddings = contract.confidence && loadConfig(home).output.embeddings;
  const judgement = await verifyOutput(contract, output, { ...options, source, embeddings });

  const language = localeLanguage();
  print(options, reportOf(contract.name, judgement, language), () => linesOf(contract.name, judgement, language));
  if (judgement.status !== "valid") process.exitCode = 1;
}

function contractFile(name: string, folder: string): string {
  if (basename(name) !== name || (existsSync(name) && !statSync(name).isDirectory())) return name;
  const files = namesIn(folder).filter(isContractName);
  const found = files.find((file) => [file, parse(file).name].some((each) => each.normalize() === name.normalize()));
  if (found) return join(folder, found);
  const names = files.map((file) => parse(file).name);
  const advice = names.length > 0 ? `; ${hint(name, names)}` : "";
  throw new UsageError(`${name}: no such file, and no such contract in ${folder}${advice}`);
}

function reportOf(contract: string, judgement: Judgement, language: Language): object {
  const { status, problems, unchecked, crossChecks, confidence, doubt } = judgement;
  return {
    contract,
    valid: status === "valid",
    status,
    problems: problems.map((problem) => ({ ...problem, message: problem.message[language] })),
    unchecked: unchecked.map((rule) => ({ ...rule, reason: rule.reason[language] })),
    crossChecks,
    confidence: confidence && { ...confidence, note: confidence.note?.[language] },
    doubt: doubt?.[language],
  };
}

function linesOf(contract: string, judgement: Judgement, language: Language): string[] {
  const { status, problems, unchecked, confidence, doubt } = judgement;
  const line = ({ field, rule }: { field?: string; rule: string }, words: Words): string =>
    `${field ?? WORDS.output[language]}: ${words[language]} [${rule}]`;
  const note = confidence?.note ? ` (${confidence.note[language]})` : "";
  return [
    `${WORDS[status][language]}: ${contract}`,
    ...indented(problems.map((problem) => line(problem, problem.message))),
    ...indented(doubt ? [doubt[language]] : []),
    ...(confidence ? [`${WORDS.confidence[language]}: ${confidence.score.toFixed(2)}${note}`] : []),
    ...(unchecked.length > 0 ? [`${WORDS.unchecked[language]}:`] : []),
    ...indented(unchecked.map((rule) => line(rule, rule.reason))),
  ].map((text) => oneLine(text));
}
