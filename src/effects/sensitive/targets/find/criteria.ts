import type { Stats } from "node:fs";
import { basename } from "node:path";
import { RE2JS } from "re2js";
import { DAY_MS, MINUTE_MS } from "../../../../system/time.ts";
import { literal } from "../disk.ts";
import { globMatcher } from "../glob.ts";
import type { Found, Search, Test } from "./search.ts";

const TIMES = { m: "mtimeMs", a: "atimeMs", c: "ctimeMs" } as const;
const UNITS: Record<string, number> = { c: 1, w: 2, "": 512, b: 512, k: 2 ** 10, M: 2 ** 20, G: 2 ** 30 };
const TYPES = { f: "isFile", d: "isDirectory", l: "isSymbolicLink", p: "isFIFO", s: "isSocket" } as const;

/** The tests that take a value. Each gives nothing for a value that it cannot follow. */
const CRITERIA: [RegExp, (value: string, name: string, search: Search) => Test | undefined][] = [
  [/^-i?(name|path|wholename)$/, byGlob],
  [/^-i?regex$/, byRegex],
  [/^-(maxdepth|mindepth|regextype)$/, () => () => true],
  [/^-type$/, byType],
  [/^-newer(mt)?$/, byNewness],
  [/^-size$/, bySize],
  [/^-[mac](time|min)$/, byAge],
];

export function criterion(search: Search, name: string, value: string): Test | undefined {
  return CRITERIA.find(([names]) => names.test(name))?.[1](value, name, search);
}

export function byEmptiness({ command: { disk }, has }: Search): Test {
  return ({ path, type }) => {
    if (!type.isDirectory()) return type.isFile() && disk.stat(path, true)?.size === 0;
    // It may have been emptied by then.
    return disk.list(path).length === 0 || (has(/^-delete$/) && undefined);
  };
}

function byGlob(value: string, name: string): Test {
  const matcher = globMatcher(value, name.startsWith("-i"));
  const isOfName = /^-i?name$/.test(name);
  return ({ shown }) => matcher.test(isOfName ? basename(shown) : shown);
}

function byRegex(value: string, name: string, { has, given }: Search): Test | undefined {
  const syntax = has(/^-E$/) ? "posix-extended" : (given("-regextype") ?? "emacs");
  if (!/^(emacs|posix-e(xtended|grep)|egrep)$/.test(syntax) || /\\[<>\d]|\[[^\]]*\\/.test(value)) return undefined;
  // Emacs has the backslashes of these the other way round.
  const swapped = value.replace(/\\?[|()]/g, (sign) => (sign.length > 1 ? sign.slice(1) : `\\${sign}`));
  const matcher = RE2JS.compile(syntax === "emacs" ? swapped : value, name === "-iregex" ? RE2JS.CASE_INSENSITIVE : 0);
  return ({ shown }) => matcher.matches(shown);
}

function byType(value: string): Test {
  return ({ type }) => Object.entries(TYPES).some(([letter, is]) => value.includes(letter) && type[is]());
}

function byNewness(value: string, name: string, search: Search): Test | undefined {
  const { disk, environment } = search.command;
  if (name === "-newermt" && !/^\d{4}-\d\d-\d\d$/.test(value)) return undefined;
  const since =
    name === "-newer"
      ? disk.stat(disk.locate(environment, literal(value)) ?? "")?.mtimeMs
      : Date.parse(`${value}T00:00`);
  return since === undefined ? undefined : (file) => (statOf(search, file)?.mtimeMs ?? 0) > since;
}

function bySize(value: string, _: string, search: Search): Test | undefined {
  const limit = limitOf(value);
  return limit && ((file) => limit.holds(Math.ceil((statOf(search, file)?.size ?? 0) / (UNITS[limit.unit] ?? 1))));
}

function byAge(value: string, name: string, search: Search): Test | undefined {
  const limit = limitOf(value);
  if (!limit || limit.unit || search.has(/^-daystart$/)) return undefined;
  const time = TIMES[name[1] as keyof typeof TIMES];
  return (file) => {
    const ageMs = Date.now() - (statOf(search, file)?.[time] ?? 0);
    if (name.endsWith("time")) return limit.holds(Math.floor(ageMs / DAY_MS));
    return limit.holds(limit.sign ? ageMs / MINUTE_MS : Math.ceil(ageMs / MINUTE_MS));
  };
}

/** `+3` is more than 3, `-3` less, and `3` exactly. */
function limitOf(value: string): { sign?: string; unit: string; holds(found: number): boolean } | undefined {
  const [, sign, digits, unit = ""] = /^([-+]?)(\d+)([cwbkMG]?)$/.exec(value) ?? [];
  if (!digits) return undefined;
  const amount = Number(digits);
  return { sign, unit, holds: (found) => (sign === "+" ? found > amount : sign ? found < amount : found === amount) };
}

function statOf({ command, followsLinks }: Search, { path }: Found): Stats | undefined {
  return command.disk.stat(path, followsLinks);
}
