import { posix } from "node:path";
import type { Signs } from "../../write.ts";

const LONGEST_PREAMBLE = 8000;

/** Statements of Python, JavaScript and the shell that only prepare. An import is taken to send nothing. */
const PREPARATIONS = [
  /"""(?:(?!""")[\s\S])*"""|\/\*(?:(?!\*\/)[\s\S])*\*\/|["']use strict["']/,
  /(?:from [\w.]+ )?import (?:\([^()]*\)|[\w.,*][\w., *]{0,200})|load_dotenv\(\)|sys\.path\.\w+\([^;\n]{0,200}\)/,
  /(?:(?:const|let|var) (?:\w+|\{[\w\s,:]*\}) ?= ?)?require\(["'][^"'\n]*["']\)(?:\.config\(\)|\.\w+)?/,
  /set [-+][\w -]{1,40}|(?:const |export )?\w+ ?= ?(?:"[^"`(\n]*"|'[^'(\n]*'|[\w./:-]+)/,
];
const STATEMENT = PREPARATIONS.map(({ source }) => source).join("|");
const PREAMBLE = new RegExp(String.raw`^(?:(?:${STATEMENT})? *(?:;|(?:(?<!\S)(?:#|//).*)?\r?\n))*`);

/** How an interpreter's errors name a script, and on how many lines a failure to load comes before any work. */
export function startSigns(file: string, code: string): Signs {
  const preamble = PREAMBLE.exec(code.slice(0, LONGEST_PREAMBLE))?.[0] ?? "";
  const [firstWork = ""] = code.slice(preamble.length).split("\n", 1);
  const loadsLate = code === "" || /import|require/.test(firstWork);
  return { script: posix.basename(file), startLines: preamble.split("\n").length - Number(loadsLate) };
}
