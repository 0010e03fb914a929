import { posix } from "node:path";
import type { Signs, Write } from "../../write.ts";
import type { CallContext } from "../call.ts";
import type { ShellCommand } from "../shell/place.ts";
import type { Argument } from "../simple-command.ts";
import { wordSet } from "../word-list.ts";
import { commandWrite } from "./command-write.ts";
import { inlineCodeWrites } from "./inline-code.ts";
import { type Interpreted, interpreted } from "./interpreters.ts";
import { startSigns } from "./preamble.ts";
import { isOutward, kindOfTask } from "./task-names.ts";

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
export const INSTALLED =
  /^\/(usr|bin|sbin|snap|nix|opt\/homebrew|Applications)\/|(node_modules\/\.bin|venv\/bin|env\/bin|vendor\/bin|\.(local|cargo|bun|deno)\/bin|go\/bin)\/|(conda\d?|miniforge\d?|\.nvm|\.pyenv|\.rbenv|\.asdf|\.sdkman|\.volta)\//;
/** What `eval` and `source` are given to set up a shell. */
const SHELL_SETUP = /env|\binit\b|\bhook\b|agent|activate|completion|profile|rc\b|nvm|conda|secrets|config|dircolors/;

/** Code that we cannot read, and that may write. */
export function scriptWrites(command: ShellCommand, context: CallContext): Write[] {
  const { program, path, args } = command;
  const code = interpreted(program, args);
  if (code) return interpretedWrites(command, code, context);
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

function interpretedWrites(
  command: ShellCommand,
  { language, from, words }: Interpreted,
  context: CallContext,
): Write[] {
  const { args } = command;
  const [{ text: name } = { text: "" }, ...rest] = words;
  if (from === "nowhere") return [];
  if (from === "argument")
    return inlineCodeWrites(command, language, words.map(({ text }) => text).join("\n"), context);
  if (from === "file") return scriptWrite(command, name, rest);
  if (from === "module") {
    const isLocal = LOCAL_MODULES.has(name) || isEveryday(name, rest);
    return isLocal ? [] : [fileWrite(command, `${name.replaceAll(".", "/")}.py`, rest)];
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
