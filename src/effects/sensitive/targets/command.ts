import type { Start } from "../../recognise/shell/run.ts";
import type { Argument } from "../../recognise/simple-command.ts";
import type { Disk } from "./disk.ts";

/** A program that is about to start, with the files that it will find. */
export interface Command extends Start {
  disk: Disk;
  /** Asked by a program that picks lines by their place. True if earlier work may have shifted them. */
  mayHaveShifted(): boolean;
  /** What flows in, if that can be told. */
  input(): string | undefined;
  /** A file's text as this program will read it, if that can be told. */
  read(file: Argument): string | undefined;
}

export interface Options {
  operands: Argument[];
  has(...names: string[]): boolean;
  /** Every value given under one of the names. */
  values(...names: string[]): Argument[];
  /** Whether it has no option but these. */
  hasOnly(names: string): boolean;
}

/** Reads arguments as getopt does. `valued` lists the options that take a value, without their dashes. */
export function getopt(args: readonly Argument[], valued = ""): Options {
  const takesValue = valued.split(/\s+/);
  const given: [string, Argument | undefined][] = [];
  const operands: Argument[] = [];
  for (let at = 0, ended = false; at < args.length; at++) {
    const arg = args[at] as Argument;
    const attached = (text: string | undefined) => (text ? { text, known: arg.known } : undefined);
    if (ended || !/^-./.test(arg.text)) operands.push(arg);
    else if (arg.text === "--") ended = true;
    else if (arg.text.startsWith("--")) {
      const [, name = "", value] = /^--([^=]*)(?:=(.*))?$/s.exec(arg.text) ?? [];
      given.push([name, value === undefined && takesValue.includes(name) ? args[++at] : attached(value)]);
    } else {
      for (const [index, letter] of [...arg.text.slice(1)].entries()) {
        const isLast = takesValue.includes(letter);
        given.push([letter, isLast ? (attached(arg.text.slice(index + 2)) ?? args[++at]) : undefined]);
        if (isLast) break;
      }
    }
  }
  return {
    operands,
    has: (...names) => given.some(([name]) => names.includes(name)),
    values: (...names) => given.flatMap(([name, value]) => (value && names.includes(name) ? [value] : [])),
    hasOnly: (names) => given.every(([name]) => names.split(" ").includes(name)),
  };
}

export function linesOf(text: string, separator = "\n"): string[] {
  const lines = text.split(separator);
  return lines.at(-1) === "" ? lines.slice(0, -1) : lines;
}

export function asLines(lines: readonly (string | number)[], separator = "\n"): string {
  return lines.map((line) => line + separator).join("");
}
