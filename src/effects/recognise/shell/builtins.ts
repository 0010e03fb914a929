import type { Argument } from "../simple-command.ts";
import { wordSet } from "../word-list.ts";
import { joined } from "./expand.ts";
import type { Input } from "./place.ts";
import type { Scope } from "./scope.ts";

/** They change no file, unless their output is redirected. */
const ONLY_LOOK =
  wordSet(`cd pushd popd pwd echo printf export local declare readonly unset set read true false : test [
  sleep date cat ls head tail wc grep rg jq tr cut base64 basename dirname which whoami hostname uuidgen exit`);
const GIT_ONLY_LOOKS = wordSet("status log diff show rev-parse ls-remote push");

/** They fail so rarely that an exit code can be put down to the command beside them. */
export const HARDLY_FAIL = wordSet("cd echo printf export set true : sleep");

const SILENT = wordSet("cd test [ true false : set export sleep exit");

export function printsNothing(program: string, args: readonly Argument[]): boolean {
  return SILENT.has(program) || (program === "grep" && /^-\w*q/.test(args[0]?.text ?? ""));
}

export function onlyLooks(program: string, args: readonly Argument[]): boolean {
  return ONLY_LOOK.has(program) || (program === "git" && GIT_ONLY_LOOKS.has(args[0]?.text ?? ""));
}

/** Follows a builtin that changes the shell itself. */
export function applyBuiltin(program: string, args: readonly Argument[], scope: Scope): void {
  const operands = () => args.filter(({ text }) => !/^-./.test(text));
  switch (program) {
    case "cd":
    case "pushd":
      scope.changeFolder(operands()[0] ?? scope.get("HOME")?.[0] ?? { text: "~", known: false });
      break;
    case "popd":
      scope.changeFolder({ text: "-", known: false });
      break;
    case "export":
    case "local":
    case "declare":
    case "readonly":
      for (const operand of operands()) assign(operand, scope, program === "export");
      break;
    case "read":
    case "unset":
    case "mapfile":
      for (const { text } of operands()) scope.forget(text);
      break;
    case "shift":
      scope.setParameters(scope.get("@")?.slice(Number(args[0]?.text ?? 1)) ?? []);
      break;
    case "set":
      setOptions(args, scope);
  }
}

/** Takes `NAME=value`, or a name alone. */
export function assign({ text, known }: Argument, scope: Scope, exported: boolean): void {
  const at = text.indexOf("=");
  const values = at < 0 ? scope.get(text) : [{ text: text.slice(at + 1), known }];
  if (values) scope.set(at < 0 ? text : text.slice(0, at), values, exported);
}

export function setOptions(args: readonly Argument[], scope: Scope): void {
  for (const [at, { text }] of args.entries()) {
    if (/^[-+]\w+$/.test(text) && text.includes("e")) scope.exitsOnError = text.startsWith("-");
    if (text === "pipefail") scope.pipefail = args[at - 1]?.text.startsWith("-") ?? false;
  }
}

/** What a command prints. If that cannot be told, the command and its input stand in for it. */
export function printedBy(program: string, args: readonly Argument[], stdin: Input | undefined): Input {
  const [first, second] = args;
  if (program === "cat" && !first && stdin) return stdin;
  if (program === "cat" && first?.known && !second)
    return { text: `cat ${first.text}`, known: false, file: first.text };
  if (program === "echo") {
    const option = /^-[neE]+$/.test(first?.text ?? "") ? (first?.text ?? "") : "";
    const { text, known } = joined(args.slice(option ? 1 : 0), " ");
    return { text: (option.includes("e") ? unescaped(text) : text) + (option.includes("n") ? "" : "\n"), known };
  }
  if (program === "printf" && first && first.text.split("%").length === args.length && !/%[^s]/.test(first.text)) {
    let next = 1;
    return { text: unescaped(first.text).replaceAll("%s", () => args[next++]?.text ?? ""), known: joined(args).known };
  }
  return { text: `${stdin ? `${stdin.text} | ` : ""}${program} ${joined(args, " ").text}`.trimEnd(), known: false };
}

const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", "\\": "\\" };

function unescaped(text: string): string {
  return text.replace(/\\([nrt\\])/g, (_, letter: string) => ESCAPES[letter] ?? "");
}
