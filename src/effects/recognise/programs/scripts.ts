import { posix } from "node:path";
import type { Signs, Write } from "../../write.ts";
import type { CallContext } from "../call.ts";
import type { ShellCommand } from "../shell/place.ts";
import { SHELLS } from "../shell/run.ts";
import type { Argument } from "../simple-command.ts";
import { wordSet } from "../word-list.ts";
import { commandWrite } from "./command-write.ts";
import { inlineCodeWrites } from "./inline-code.ts";
import { startSigns } from "./preamble.ts";
import { kindOfTask } from "./task-names.ts";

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

const LOCAL_MODULES =
  wordSet(`pip venv virtualenv ensurepip json.tool http.server py_compile compileall pdb cProfile timeit
  site sysconfig platform pydoc doctest black isort flake8 pylint ruff pyright tox nox zipfile tarfile base64 calendar
  uvicorn flask jupyter ipykernel notebook playwright mkdocs sphinx pipx uv poetry pre_commit pyflakes bandit sqlite3 debugpy`);
/** Scripts that take their real job as the first argument. */
const DISPATCHERS = wordSet("manage.py setup.py artisan rails console django");
const LOCAL_JOBS = wordSet(
  "makemigrations migrate showmigrations runserver collectstatic routes route:list sdist bdist_wheel develop",
);

const SCRIPT_FILE = /\.(sh|bash|zsh|py|[cm]?[jt]s|rb|pl|php|ps1)$/;
const INSTALLED =
  /^\/(usr|bin|sbin|snap|nix|opt\/homebrew|Applications)\/|(node_modules\/\.bin|venv\/bin|env\/bin|vendor\/bin|\.(local|cargo|bun|deno)\/bin|go\/bin)\/|(conda\d?|miniforge\d?|\.nvm|\.pyenv|\.rbenv|\.asdf|\.sdkman|\.volta)\//;
/** What `eval` and `source` are given to set up a shell. */
const SHELL_SETUP = /env|\binit\b|\bhook\b|agent|activate|completion|profile|rc\b|nvm|conda|secrets|config|dircolors/;

/** Code that we cannot read, and that may write. */
export function scriptWrites(command: ShellCommand, context: CallContext): Write[] {
  const { program, path, args } = command;
  const interpreter = ANY_INTERPRETER.test(program) && INTERPRETERS.find(({ names }) => names.test(program));
  if (interpreter) return interpretedWrites(command, interpreter, context);
  const [first, ...rest] = args;
  if (program === "source" || program === ".") {
    return first && SCRIPT_FILE.test(first.text) && !SHELL_SETUP.test(first.text)
      ? scriptWrite(command, first.text, rest)
      : [];
  }
  if (/[$`]/.test(program) && !path.known) {
    const isEveryday =
      SHELL_SETUP.test(program) || args.slice(0, 2).some(({ text }) => kindOfTask(text) === "everyday");
    return isEveryday ? [] : [possibleWrite(command, path.text.slice(0, 200), args)];
  }
  if (program === "java" && first?.text === "-jar" && rest[0]) return scriptWrite(command, rest[0].text, rest.slice(1));
  if (program === "go" && first?.text === "run" && rest[0] && isOutward(rest[0].text))
    return scriptWrite(command, rest[0].text, rest.slice(1));
  const isOwnFile = path.text.includes("/") && !path.text.startsWith("@") && !INSTALLED.test(path.text);
  if (isOwnFile || SCRIPT_FILE.test(program)) return scriptWrite(command, path.text, args);
  // A program of the user's own on the PATH, such as `send-report`.
  const isNamedOutward = /^(send|deploy|publish|notify|post)[-_]/.test(program) && program !== "notify-send";
  return isNamedOutward ? [possibleWrite(command, program, args)] : [];
}

export function scriptWrite(command: ShellCommand, file: string, args: readonly Argument[]): Write[] {
  return isEveryday(file, args) ? [] : [fileWrite(command, file, args)];
}

function interpretedWrites(command: ShellCommand, interpreter: Interpreter, context: CallContext): Write[] {
  const { args } = command;
  const { language } = interpreter;
  for (let at = 0; at < args.length; at++) {
    const text = args[at]?.text ?? "";
    const rest = () => args.slice(at + 1);
    if (interpreter.inert?.test(text) || text === "--version" || text === "--help") return [];
    if (interpreter.code?.test(text))
      return inlineCodeWrites(
        command,
        language,
        rest()
          .map((arg) => arg.text)
          .join("\n"),
        context,
      );
    if (text === "-m" && language === "python") {
      const [{ text: name } = { text: "" }, ...moduleArgs] = rest();
      const isLocal = LOCAL_MODULES.has(name) || isEveryday(name, moduleArgs);
      return isLocal ? [] : [fileWrite(command, `${name.replaceAll(".", "/")}.py`, moduleArgs)];
    }
    if (text === "-" || (text === "-s" && language === "shell")) break;
    if (interpreter.valued?.test(text)) at++;
    else if (!text.startsWith("-") && !interpreter.skipped?.test(text)) return scriptWrite(command, text, rest());
  }
  if (command.stdinFile !== undefined) return scriptWrite(command, command.stdinFile, []);
  const { stdin } = command;
  if (!stdin) return [];
  const isSpeltOut = language !== "shell" && (stdin.known || stdin.text.endsWith("\n"));
  return isSpeltOut
    ? inlineCodeWrites(command, language, stdin.text, context)
    : [possibleWrite(command, language, args)];
}

function isEveryday(file: string, args: readonly Argument[]): boolean {
  if (args.some(({ text }) => /^(--help|-h|--version|--dry-run)$/.test(text))) return true;
  const name = posix.basename(file);
  const job = args[0]?.text ?? "";
  if (DISPATCHERS.has(name)) return job === "" || LOCAL_JOBS.has(job) || kindOfTask(job) === "everyday";
  const kind = kindOfTask(name.replace(SCRIPT_FILE, ""));
  if (kind !== "unknown") return kind === "everyday";
  return /(^|\/)(tests?|__tests__|spec|node_modules)\//.test(file) || /^(test|build|lint|check|status|list)$/.test(job);
}

function isOutward(name: string): boolean {
  return /^(deploy|publish|outward)$/.test(kindOfTask(name));
}

function fileWrite(command: ShellCommand, file: string, args: readonly Argument[]): Write {
  const { text, known } = command.readFile(file);
  return possibleWrite(command, command.locate(file), args, startSigns(file, known ? text : ""));
}

function possibleWrite(command: ShellCommand, target: string, args: readonly Argument[], start?: Signs): Write {
  const payload = JSON.stringify([args.map(({ text }) => text), command.stdinFile ?? command.stdin?.text ?? ""]);
  return commandWrite(command, {
    intent: "script.run",
    target,
    payload,
    onlyPossible: true,
    signs: { opaque: true, ...start },
  });
}
