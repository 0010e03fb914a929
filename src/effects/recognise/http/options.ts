import { parseArgs } from "node:util";
import type { Argument, SimpleCommand } from "../simple-command.ts";

type Spec = [name: string, config: { type: "string" | "boolean"; short?: string }];

/** Options by each of their spellings, such as `-d` and `--data`. */
export type Grammar = ReadonlyMap<string, Spec>;

/** An option under its long name, or with the name "" an operand. A switch has an empty value. */
export interface Option extends Argument {
  name: string;
}

/** From words such as `d|data=`: a short name, a long name, and `=` if it takes a value. Switches may be left out. */
export function grammarOf(words: string): Grammar {
  const grammar = new Map<string, Spec>();
  for (const word of words.match(/\S+/g) ?? []) {
    const [name = "", short] = word.replace("=", "").split("|").reverse();
    const spec: Spec = [name, { type: word.endsWith("=") ? "string" : "boolean", ...(short && { short }) }];
    grammar.set(`--${name}`, spec);
    if (short) grammar.set(`-${short}`, spec);
  }
  return grammar;
}

/** `parseArgs` checks every option that it is given on each call, which for all of curl's costs more than the parse. */
function mentioned(words: readonly string[], grammar: Grammar) {
  const spellings = words
    .filter((word) => word.startsWith("-"))
    .flatMap((word) => (word.startsWith("--") ? word.split("=", 1) : [...new Set(word)].map((letter) => `-${letter}`)));
  return Object.fromEntries(spellings.map((spelling) => grammar.get(spelling)).filter((spec) => spec !== undefined));
}

export function readOptions(args: readonly Argument[], grammar: Grammar): Option[] {
  const words = args.map(({ text }) => text);
  const { tokens } = parseArgs({ args: words, options: mentioned(words, grammar), strict: false, tokens: true });
  return tokens.flatMap((token) => {
    if (token.kind === "option-terminator") return [];
    const isOption = token.kind === "option";
    const holder = args[isOption && token.inlineValue === false ? token.index + 1 : token.index];
    return [{ name: isOption ? token.name : "", text: token.value ?? "", known: holder?.known ?? true }];
  });
}

export function named(options: readonly Option[], ...names: string[]): Option[] {
  return options.filter(({ name }) => names.includes(name));
}

export function last(options: readonly Option[], ...names: string[]): Option | undefined {
  return options.findLast(({ name }) => names.includes(name));
}

/** Whether an option added at the end would be read as one: not after `--`, nor as a missing value. */
export function takesMoreOptions(args: readonly Argument[], grammar: Grammar): boolean {
  return readOptions([...args, { text: "--added", known: true }], grammar).at(-1)?.name === "added";
}

/** The text of a file, or of the standard input for `-`. What cannot be read is at least told apart by its name. */
export function contentOf(command: SimpleCommand, path: Argument): Argument {
  const isStdin = path.text === "-" || path.text === "/dev/stdin";
  const content = isStdin ? command.stdin : path.known ? command.readFile(path.text) : undefined;
  if (content && (content.known || hasExpansion(content.text))) return content;
  return { text: `$(<${content?.text ?? path.text})`, known: false };
}

export function after(argument: Argument, length: number): Argument {
  return { text: argument.text.slice(length), known: argument.known };
}

/** Splits at the first separator. Without one, the value is empty. */
export function splitAt(argument: Argument, separator: string): [name: string, value: Argument] {
  const at = argument.text.includes(separator) ? argument.text.indexOf(separator) : argument.text.length;
  return [argument.text.slice(0, at), after(argument, at + separator.length)];
}

/** Whether this part of a text that is not fully known holds one of its expansions, or the `{}` of xargs. */
export function hasExpansion(text: string): boolean {
  return /[$`]|\{\}/.test(text);
}
