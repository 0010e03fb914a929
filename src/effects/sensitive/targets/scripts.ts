import { basename, extname, resolve } from "node:path";
import { type Interpreted, interpreted } from "../../recognise/programs/interpreters.ts";
import { INSTALLED } from "../../recognise/programs/scripts.ts";
import { kindOfTask } from "../../recognise/programs/task-names.ts";
import { joined } from "../../recognise/shell/expand.ts";
import { readSmallFile } from "../../recognise/shell/files.ts";
import type { ShellCommand } from "../../recognise/shell/place.ts";
import { Scope } from "../../recognise/shell/scope.ts";
import type { Argument } from "../../recognise/simple-command.ts";
import { followSource } from "./code/source.ts";
import type { Command } from "./command.ts";
import { physical } from "./disk.ts";
import type { FileWalk } from "./file-walk.ts";
import { followWindows } from "./windows.ts";

/** Larger ones are generated, as `configure` is, or installed. */
const LONGEST_SCRIPT = 64 * 1024;
export const MAY_DELETE =
  /\b(rm|rmdir|rmtree|rd|ri|del|erase|shred|rimraf|clean|rm_rf?|rm_f)(Sync)?\b|unlink|remove|-delete|\.delete\b|emptyDir|\.sh\b/i;
const WRITES_RM = /\| g?(sed|awk) [^\n]*\brm [^\n]*$/;
const LANGUAGES: Record<string, string> = { ".ps1": "powershell", ".bat": "cmd", ".cmd": "cmd" };

type Started = Pick<Command, "program" | "path" | "args">;

/** With no language, the file's first line tells. */
function codeOf({ program, path, args }: Started): (Omit<Interpreted, "language"> & { language?: string }) | undefined {
  if (program === "source" || program === ".") return { language: "shell", from: "file", words: args };
  if (/^cmd(\.exe)?$/i.test(program)) {
    return {
      language: "cmd",
      from: "argument",
      words: args.slice(args.findIndex(({ text }) => /^\/\/?[ck]$/i.test(text)) + 1),
    };
  }
  if (/^Remove-Item$/i.test(program)) return { language: "powershell", from: "argument", words: [path, ...args] };
  const isOwnFile = path.text.includes("/") && !INSTALLED.test(path.text);
  return interpreted(program, args) ?? (isOwnFile ? { from: "file", words: [path, ...args] } : undefined);
}

export function mayRunDelete(command: ShellCommand): boolean {
  const code = codeOf(command);
  if (!code || code.from === "nowhere" || code.from === "module") return false;
  if (code.from === "argument") return MAY_DELETE.test(joined(code.words, " ").text);
  const file = code.from === "file" ? code.words[0] : undefined;
  if (!file) return command.stdinFile !== undefined || MAY_DELETE.test(command.stdin?.text ?? "");
  // The call may write the script first, or change folder in a way that only the files show.
  const text =
    file.known && command.cwd && !command.followsOtherWork
      ? readSmallFile(resolve(command.cwd, file.text), LONGEST_SCRIPT)
      : undefined;
  return text === undefined ? command.followsOtherWork || !command.cwd || !file.known : MAY_DELETE.test(text);
}

/** Follows a script or inline code. Undefined if the command is neither, or is shell code that the ledger's walk reads. */
export function followCode(walk: FileWalk, command: Command): object | undefined {
  const { disk, environment, place, program } = command;
  const code = codeOf(command);
  if (!code || code.from === "nowhere" || code.from === "module") return undefined;
  const isInline =
    command.args.some(({ text }) => /^-[a-z]*c[a-z]*$/.test(text)) && !/[./]/.test(command.args[0]?.text ?? "");
  // As in `ls | sed 's/^/rm /' | sh`.
  if (code.language === "shell" && code.from === "input" && WRITES_RM.test(place.stdin?.text.slice(-500) ?? ""))
    disk.cannotTell(environment, "$(rm)");
  if (code.language === "shell" && (isInline || (code.from === "input" && place.stdin?.file === undefined)))
    return undefined;

  const [first, ...rest] = code.words;
  const fromInput = place.stdin?.file === undefined ? undefined : { text: place.stdin.file, known: true };
  const file = code.from === "file" ? first : code.from === "input" ? fromInput : undefined;
  const isWindows = code.language === "cmd" || code.language === "powershell";
  const inline = code.from === "input" ? place.stdin : isWindows ? joined(code.words, " ") : first;
  const text = file ? command.read(file) : inline?.text;
  const isSourced = program === "source" || program === ".";
  if (!text || (file && text.length > LONGEST_SCRIPT) || text.includes("\0") || !(isSourced || MAY_DELETE.test(text)))
    return undefined;

  const language = code.language ?? languageOf(file?.text ?? "", text);
  const args = code.from === "input" ? code.words : rest;
  const scope = isSourced ? place.scope : new Scope(environment, true);
  const shell = (source: string, within: Scope): void =>
    void walk.code(source, { ...place, scope: within, embedding: undefined, repeats: false, depth: place.depth + 1 });
  const { overlooks, script } = disk;
  if (file) disk.script = physical(disk.locate(environment, file) ?? file.text);
  if (file && !walk.hasWritten(file, environment) && overlooks !== "all") disk.overlooks = leniencyFor(file);
  if (language === "cmd" || language === "powershell") followWindows(text, language, { disk, scope, file: file?.text });
  else if (language !== "shell")
    followSource(text, { language, disk, scope, file, args, isExact: !!file || inline?.known === true, shell });
  else {
    const inner = new Scope(scope);
    if (!isSourced || args.length > 0) inner.setParameters(args);
    for (const name of isSourced ? ["BASH_SOURCE"] : ["BASH_SOURCE", "0"]) inner.set(name, file ? [file] : []);
    shell(text, inner);
    scope.absorb(inner, true);
  }
  Object.assign(disk, { overlooks, script });
  walk.changes = {};
  return {};
}

/** Programs tidy up files whose names they work out as they go, and to ask about each would stop every job. */
function leniencyFor({ text }: Argument): "files" | "all" {
  const isInstalled = INSTALLED.test(text) || /(^|\/)(node_modules\/|tests?\/|gradlew$|mvnw$)/.test(text);
  return isInstalled || isRoutine(basename(text, extname(text))) ? "all" : "files";
}

export function isRoutine(name: string): boolean {
  return kindOfTask(name) === "everyday" && !/clean/i.test(name);
}

function languageOf(file: string, text: string): string {
  const words = /^#!(.*)/.exec(text)?.[1]?.trim().split(/\s+/) ?? [];
  const named = words.map((word) => interpreted(basename(word), [])?.language).find(Boolean);
  return named ?? LANGUAGES[extname(file).toLowerCase()] ?? "shell";
}
