import { SHELLS } from "../shell/run.ts";
import type { Argument } from "../simple-command.ts";

interface Interpreter {
  names: RegExp;
  language: string;
  /** Options whose value is code. */
  code?: RegExp;
  /** Other options that take a value, and words that only introduce the script. */
  valued?: RegExp;
  skipped?: RegExp;
  /** Options and subcommands with which it runs no script. */
  inert?: RegExp;
}

const INTERPRETERS: Interpreter[] = [
  { names: /^(python|pypy)[\d.]*$|^py$/, language: "python", code: /^-[uBIS]*c$/, valued: /^-[WX]$/ },
  {
    names: /^(node|nodejs|tsx|ts-node|zx|deno|bun)$/,
    language: "javascript",
    code: /^(-e|-p|-pe|--eval|--print|eval)$/,
    valued: /^(-r|--require|--import|--loader|--env-file|--input-type|--config)$/,
    skipped: /^(run|watch)$/,
    inert: /^(--test|--check|-c|test|fmt|lint|check|install|add|cache|info|compile|bench|doc|init|upgrade)$/,
  },
  { names: /^ruby$/, language: "ruby", code: /^-[npla]*e$/, valued: /^-[rI]$/, inert: /^-c$/ },
  { names: /^perl$/, language: "perl", code: /^-[\dnplawi]*[eE]$/, inert: /^-c$/ },
  { names: /^php[\d.]*$/, language: "php", code: /^-r$/, valued: /^-d$/, inert: /^-[lSmi]$/ },
  {
    names: /^(pwsh|powershell)(\.exe)?$/,
    language: "powershell",
    code: /^-c(ommand)?$/i,
    valued: /^-ExecutionPolicy$/i,
  },
  { names: /^osascript$/, language: "applescript", code: /^-e$/, valued: /^-l$/ },
  { names: /^(Rscript|lua|julia)$/, language: "script", code: /^-e$/ },
  { names: new RegExp(`^(${[...SHELLS].join("|")})$`), language: "shell", valued: /^-\w*o$/, inert: /^-n$/ },
];
const ANY_INTERPRETER = new RegExp(INTERPRETERS.map(({ names }) => names.source).join("|"));

/** Where an interpreter gets its code. `words` begin with the code, the module or the file, and go on with its arguments. */
export interface Interpreted {
  language: string;
  from: "argument" | "module" | "file" | "input" | "nowhere";
  words: Argument[];
}

/** Undefined if the program is no interpreter. */
export function interpreted(program: string, args: readonly Argument[]): Interpreted | undefined {
  const interpreter = ANY_INTERPRETER.test(program) && INTERPRETERS.find(({ names }) => names.test(program));
  if (!interpreter) return undefined;
  const { language } = interpreter;
  for (let at = 0; at < args.length; at++) {
    const text = args[at]?.text ?? "";
    const found = (from: Interpreted["from"], start = at + 1) => ({ language, from, words: args.slice(start) });
    if (interpreter.inert?.test(text) || text === "--version" || text === "--help") return found("nowhere");
    if (interpreter.code?.test(text)) return found("argument");
    if (text === "-m" && language === "python") return found("module");
    if (text === "-" || (text === "-s" && language === "shell")) return found("input");
    if (interpreter.valued?.test(text)) at++;
    else if (!text.startsWith("-") && !interpreter.skipped?.test(text)) return found("file", at);
  }
  return { language, from: "input", words: [] };
}
