import type { Argument } from "../../../recognise/simple-command.ts";
import { both, either, not } from "../conditions.ts";
import { byEmptiness, criterion } from "./criteria.ts";
import type { Found, Search, Test } from "./search.ts";

const SETTINGS = /^-(depth|d|xdev|mount|noleaf|follow|ignore_readdir_race|true)$/;
const WITHOUT_VALUE = /^-(ls|readable|writable|executable|nouser|nogroup|quit|daystart|false)$/;

export interface Exec {
  words: Argument[];
  isBatch: boolean;
  isInFolder: boolean;
  files: string[];
}

/** `execs` and `printed` fill up as files are judged. */
export interface Expression {
  judge(file: Found): void;
  execs: Exec[];
  printed: Argument;
}

interface Reading extends Omit<Expression, "judge"> {
  search: Search;
  /** The words that are still to be read. */
  rest: Argument[];
  hasAction: boolean;
}

export function expressionOf(search: Search): Expression {
  const printed = { text: "", known: true };
  const reading: Reading = { search, rest: [...search.words], execs: [], printed, hasAction: false };
  const test = anyOf(reading);
  const printByDefault = reading.hasAction ? undefined : print(reading, "\n");
  return {
    execs: reading.execs,
    printed,
    judge(file) {
      const holds = test(file, true);
      if (holds !== false) printByDefault?.(file, holds === true);
    },
  };
}

function take({ rest }: Reading, ...texts: string[]): boolean {
  const isNext = texts.includes(rest[0]?.text ?? "");
  if (isNext) rest.shift();
  return isNext;
}

function anyOf(reading: Reading): Test {
  const left = allOf(reading);
  if (!take(reading, "-o", "-or")) return left;
  const right = anyOf(reading);
  return (file, isSure) => {
    const first = left(file, isSure);
    return first || either(first, right(file, isSure && first === false));
  };
}

function allOf(reading: Reading): Test {
  const [next] = reading.rest;
  if (!next || /^(-o|-or|\))$/.test(next.text)) return () => true;
  const left = single(reading);
  take(reading, "-a", "-and");
  const right = allOf(reading);
  return (file, isSure) => {
    const first = left(file, isSure);
    return first === false ? false : both(first, right(file, isSure && first === true));
  };
}

function single(reading: Reading): Test {
  if (take(reading, "!", "-not")) {
    const inner = single(reading);
    return (file, isSure) => not(inner(file, isSure));
  }
  if (take(reading, "(")) {
    const inner = anyOf(reading);
    take(reading, ")");
    return inner;
  }
  const { search, rest } = reading;
  const name = rest.shift()?.text ?? "";
  if (/^-(delete|exec|ok|print|fprint|ls)/.test(name)) reading.hasAction = true;
  if (/^-(ls|printf)$/.test(name)) reading.printed.known = false;
  if (/^-(exec|ok)(dir)?$/.test(name)) return exec(reading, name);
  if (name === "-print" || name === "-print0") return print(reading, name === "-print" ? "\n" : "\0");
  if (name === "-delete") return ({ path }) => void search.command.disk.lose(path, "entry");
  if (name === "-empty") return byEmptiness(search);
  if (name === "-prune") return (file, isSure) => Boolean(Object.assign(file, { isPruned: isSure }));
  if (SETTINGS.test(name)) return () => true;
  const value = WITHOUT_VALUE.test(name) || !name.startsWith("-") ? undefined : rest.shift();
  return (value?.known && criterion(search, name, value.text)) || (() => undefined);
}

function print({ printed }: Reading, end: string): Test {
  return ({ shown }, isSure) => {
    printed.text += shown + end;
    printed.known &&= isSure;
    return true;
  };
}

function exec({ rest, execs, printed }: Reading, name: string): Test {
  const end = rest.findIndex(({ text }, at) => text === ";" || (text === "+" && rest[at - 1]?.text === "{}"));
  const words = rest.splice(0, end < 0 ? rest.length : end);
  const one: Exec = { words, isBatch: rest.shift()?.text === "+", isInFolder: name.endsWith("dir"), files: [] };
  execs.push(one);
  printed.known = false;
  return ({ shown }) => void one.files.push(shown);
}
