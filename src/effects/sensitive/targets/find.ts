import type { Dirent, Stats } from "node:fs";
import { basename, dirname } from "node:path";
import { RE2JS } from "re2js";
import type { Input } from "../../recognise/shell/place.ts";
import { Scope } from "../../recognise/shell/scope.ts";
import type { Argument } from "../../recognise/simple-command.ts";
import { isSpareName } from "../worth.ts";
import type { Command } from "./command.ts";
import { both, either, not, type Truth } from "./conditions.ts";
import { literal } from "./disk.ts";
import { globMatcher } from "./glob.ts";

interface Found {
  /** As find prints it. */
  shown: string;
  path: string;
  type: Dirent | Stats;
  isPruned?: boolean;
}

/** `isSure`: nothing that we cannot foresee stands before it. */
type Test = (file: Found, isSure: boolean) => Truth;

interface Exec {
  words: Argument[];
  isBatch: boolean;
  isInFolder: boolean;
  files: string[];
}

const TIMES = { m: "mtimeMs", a: "atimeMs", c: "ctimeMs" } as const;
const UNITS: Record<string, number> = { c: 1, w: 2, "": 512, b: 512, k: 2 ** 10, M: 2 ** 20, G: 2 ** 30 };
const TYPES = { f: "isFile", d: "isDirectory", l: "isSymbolicLink", p: "isFIFO", s: "isSocket" } as const;
const SETTINGS = /^-(depth|d|xdev|mount|noleaf|follow|ignore_readdir_race|true)$/;
const WITHOUT_VALUE = /^-(ls|readable|writable|executable|nouser|nogroup|quit|daystart|false)$/;

/** Follows `find` over the real files. A test that is not known here may hold for any file. */
export function followFind(command: Command): Input {
  const { args, disk, environment, place } = command;
  const from = args.findIndex(({ text }) => !/^-[HLPEsx]$/.test(text));
  const expressionAt = args.findIndex(({ text }, at) => at >= from && /^[-(!]/.test(text));
  const starts = args.slice(from, expressionAt < 0 ? undefined : expressionAt);
  const words = expressionAt < 0 ? [] : args.slice(expressionAt);
  const has = (option: RegExp): boolean => args.some(({ text }) => option.test(text));
  const given = (option: string): string | undefined => words.find((_, at) => words[at - 1]?.text === option)?.text;
  const isDepthFirst = has(/^-(delete|depth|d)$/);
  const followsLinks = has(/^-(L|follow)$/);
  const execs: Exec[] = [];
  const printed = { text: "", known: true };
  let hasAction = false;
  let at = 0;

  function take(...texts: string[]): boolean {
    const isNext = texts.includes(words[at]?.text ?? "");
    if (isNext) at++;
    return isNext;
  }

  function anyOf(): Test {
    const left = allOf();
    if (!take("-o", "-or")) return left;
    const right = anyOf();
    return (file, isSure) => {
      const first = left(file, isSure);
      return first || either(first, right(file, isSure && first === false));
    };
  }

  function allOf(): Test {
    if (at >= words.length || /^(-o|-or|\))$/.test(words[at]?.text ?? "")) return () => true;
    const left = single();
    take("-a", "-and");
    const right = allOf();
    return (file, isSure) => {
      const first = left(file, isSure);
      return first === false ? false : both(first, right(file, isSure && first === true));
    };
  }

  function single(): Test {
    if (take("!", "-not")) {
      const inner = single();
      return (file, isSure) => not(inner(file, isSure));
    }
    if (take("(")) {
      const inner = anyOf();
      take(")");
      return inner;
    }
    const name = words[at++]?.text ?? "";
    if (/^-(delete|exec|ok|print|fprint|ls)/.test(name)) hasAction = true;
    if (/^-(ls|printf)$/.test(name)) printed.known = false;
    if (/^-(exec|ok)(dir)?$/.test(name)) return exec(name);
    if (name === "-print" || name === "-print0") return print(name === "-print" ? "\n" : "\0");
    if (name === "-delete") return ({ path }) => void disk.lose(path, "entry");
    if (name === "-empty") return isEmpty;
    if (name === "-prune") return (file, isSure) => Boolean(Object.assign(file, { isPruned: isSure }));
    if (SETTINGS.test(name)) return () => true;
    const value = WITHOUT_VALUE.test(name) || !name.startsWith("-") ? undefined : words[at++];
    return (value?.known && valued(name, value.text)) || (() => undefined);
  }

  function valued(name: string, value: string): Test | undefined {
    const statOf = ({ path }: Found): Stats | undefined => disk.stat(path, followsLinks);
    const [, ignoresCase, part] = /^-(i?)(name|path|wholename)$/.exec(name) ?? [];
    if (part) {
      const matcher = globMatcher(value, ignoresCase === "i");
      return ({ shown }) => matcher.test(part === "name" ? basename(shown) : shown);
    }
    if (/^-i?regex$/.test(name)) {
      const syntax = has(/^-E$/) ? "posix-extended" : (given("-regextype") ?? "emacs");
      if (!/^(emacs|posix-e(xtended|grep)|egrep)$/.test(syntax) || /\\[<>\d]|\[[^\]]*\\/.test(value)) return undefined;
      // Emacs has the backslashes of these the other way round.
      const swapped = value.replace(/\\?[|()]/g, (sign) => (sign.length > 1 ? sign.slice(1) : `\\${sign}`));
      const matcher = RE2JS.compile(
        syntax === "emacs" ? swapped : value,
        name === "-iregex" ? RE2JS.CASE_INSENSITIVE : 0,
      );
      return ({ shown }) => matcher.matches(shown);
    }
    if (/^-(maxdepth|mindepth|regextype)$/.test(name)) return () => true;
    if (name === "-type")
      return ({ type }) => Object.entries(TYPES).some(([letter, is]) => value.includes(letter) && type[is]());
    if (name === "-newer" || (name === "-newermt" && /^\d{4}-\d\d-\d\d$/.test(value))) {
      const since =
        name === "-newer"
          ? disk.stat(disk.locate(environment, literal(value)) ?? "")?.mtimeMs
          : Date.parse(`${value}T00:00`);
      return since === undefined ? undefined : (file) => (statOf(file)?.mtimeMs ?? 0) > since;
    }
    const [, sign, digits, unit = ""] = /^([-+]?)(\d+)([cwbkMG]?)$/.exec(value) ?? [];
    const amount = Number(digits);
    const compare = (found: number): boolean =>
      sign === "+" ? found > amount : sign ? found < amount : found === amount;
    if (digits && name === "-size") return (file) => compare(Math.ceil((statOf(file)?.size ?? 0) / (UNITS[unit] ?? 1)));
    const [, which, scale] = /^-([mac])(time|min)$/.exec(name) ?? [];
    if (!digits || !which || unit || has(/^-daystart$/)) return undefined;
    return (file) => {
      const ageMs = Date.now() - (statOf(file)?.[TIMES[which as keyof typeof TIMES]] ?? 0);
      if (scale === "time") return compare(Math.floor(ageMs / 86_400_000));
      return compare(sign ? ageMs / 60_000 : Math.ceil(ageMs / 60_000));
    };
  }

  function isEmpty({ path, type }: Found): Truth {
    if (!type.isDirectory()) return type.isFile() && disk.stat(path, true)?.size === 0;
    // It may have been emptied by then.
    return disk.list(path).length === 0 || (has(/^-delete$/) && undefined);
  }

  function print(end: string): Test {
    return ({ shown }, isSure) => {
      printed.text += shown + end;
      printed.known &&= isSure;
      return true;
    };
  }

  function exec(name: string): Test {
    const start = at;
    while (at < words.length && words[at]?.text !== ";" && !(words[at]?.text === "+" && words[at - 1]?.text === "{}"))
      at++;
    const one: Exec = {
      words: words.slice(start, at),
      isBatch: words[at++]?.text === "+",
      isInFolder: name.endsWith("dir"),
      files: [],
    };
    execs.push(one);
    printed.known = false;
    return ({ shown }) => void one.files.push(shown);
  }

  const expression = anyOf();
  const [least, most] = [Number(given("-mindepth")) || 0, Number(given("-maxdepth") ?? Infinity)];
  const printByDefault = hasAction ? undefined : print("\n");

  function visit(file: Found, depth: number): void {
    const judge = (): void => {
      const holds = depth >= least && expression(file, true);
      if (holds !== false) printByDefault?.(file, holds === true);
    };
    if (!isDepthFirst) judge();
    for (const entry of file.type.isDirectory() && !(depth >= most) && !file.isPruned ? disk.list(file.path) : []) {
      const path = `${file.path}/${entry.name}`;
      const type = (followsLinks && entry.isSymbolicLink() && disk.stat(path, true)) || entry;
      visit({ shown: `${file.shown.replace(/\/$/, "")}/${entry.name}`, path, type }, depth + 1);
    }
    if (isDepthFirst) judge();
  }

  function run({ words: template, isInFolder }: Exec, files: Argument[]): void {
    const scope = new Scope(environment);
    if (isInFolder && files[0]) scope.changeFolder({ ...files[0], text: dirname(files[0].text) });
    const filled = (word: Argument): Argument[] =>
      files.map(({ text, known }) => ({
        text: word.text.replaceAll("{}", () => (isInFolder ? `./${basename(text)}` : text)),
        known: known && word.known,
      }));
    command.runs(
      template.flatMap((word) => (word.text.includes("{}") ? filled(word) : word)),
      { ...place, scope, stdin: undefined },
    );
  }

  // A test that comes after the action limits nothing.
  const isNameFirst = words.find(({ text }) => /^-(name|delete|exec|ok)/.test(text))?.text === "-name";
  const name = (isNameFirst && !has(/^(-o|-or|!|-not|,)$/) && given("-name")) || "*";
  for (const start of starts.length > 0 ? starts : [literal(".")]) {
    const path = disk.locate(environment, start);
    // A sweep of litter is not worth a walk through the whole tree.
    if (path === undefined || (isSpareName(name) && has(/^-delete$/) && execs.length === 0)) {
      const any = { text: `${start.text}/${name}`, known: false };
      printed.known = false;
      if (has(/^-delete$/)) disk.cannotTell(environment, any.text);
      for (const one of execs) run(one, [any]);
      continue;
    }
    const type = disk.stat(path, followsLinks || has(/^-H$/));
    if (type) visit({ shown: start.text, path, type }, 0);
  }
  for (const one of execs) {
    const files = one.files.map(literal);
    if (one.isBatch && !one.isInFolder && files.length > 0) run(one, files);
    else for (const file of files) run(one, [file]);
  }
  return printed.known ? printed : { text: command.source, known: false };
}
