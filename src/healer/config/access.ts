import { isAbsolute, relative } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Words } from "../../journal/causes.ts";
import { isWithin, leavesOf, type Place, valueAt, walk } from "../../openclaw/config/path.ts";
import { expandHome, type Install } from "../../openclaw/install.ts";
import { asObject } from "../../protocols/json.ts";
import * as rules from "./access-rules.ts";
import { plainReadingsOf } from "./plain-readings.ts";
import { nearest, slips, wordsOf } from "./spelling.ts";
import { booleanOf, isSynonym, itemsOf } from "./values.ts";

export interface Background {
  install: Install;
  /** Whether OpenClaw has such a setting. What it does not know is not in force. */
  isKnown(path: Place): boolean;
  /** The last config that worked. */
  earlier?: unknown;
}

interface Leaf {
  path: Place;
  /** Its keys, and the ids of its list elements, joined with dots. */
  name: string;
  value: unknown;
}

/**
 * Why the change must not be made, if it may open anything, run a program or take a secret out of use. An open
 * value that the user wrote under a misspelt key may be put in force, but not `unasked`.
 */
export function wideningOf(
  before: unknown,
  after: unknown,
  background: Background,
  unasked = false,
): Words | undefined {
  const [gone, added] = [missingFrom(after, before), missingFrom(before, after)];
  const inForce = new Set(namedLeaves(background.earlier).map(identity));
  const isRespelling = (from: Leaf, to: Leaf): boolean =>
    isSameValue(from, to) && (isSameSetting(from, to) || (!background.isKnown(from.path) && isSameKey(from, to)));
  const isShut = ({ path: [section, channel] }: Leaf): boolean =>
    section === "channels" && valueAt(after, [section, channel ?? "", "enabled"]) === false;

  const reread = gone.filter(({ name, path, value }) =>
    plainReadingsOf(name, value).some((reading) => isDeepStrictEqual(reading, valueAt(after, path))),
  );

  for (const leaf of added) {
    if (reread.some(({ path }) => isWithin(leaf.path, path)) && !(unasked && isOpen(leaf, before))) continue;
    const source = gone.find((from) => isRespelling(from, leaf));
    const isAsWritten =
      source && String(source.value) === String(leaf.value) && (!unasked || isSamePlace(source, leaf));
    if (source && (isAsWritten || !isOpen(leaf, before) || inForce.has(identity(leaf)))) continue;
    if (rules.COMMAND.test(leaf.name))
      return { en: `${leaf.name} would make OpenClaw run a program`, zh: `${leaf.name} 会让 OpenClaw 运行程序` };
    if (!mayAdd(leaf, before, inForce.has(identity(leaf)), background))
      return { en: `${leaf.name} could widen access`, zh: `${leaf.name} 可能放宽访问` };
  }
  for (const leaf of gone) {
    if (reread.includes(leaf) || !background.isKnown(leaf.path) || added.some((to) => isRespelling(leaf, to))) continue;
    const replacement = added.find(({ name }) => name === leaf.name);
    if (isSecret(leaf))
      return { en: `${leaf.name} is a secret, and would be out of use`, zh: `${leaf.name} 是密钥，将会失效` };
    const isReplaced = replacement && !Array.isArray(valueAt(before, leaf.path.slice(0, -1)));
    if (isGuarded(leaf.name) && !isShut(leaf) && !isReplaced && !narrows(leaf, after)) {
      return { en: `without ${leaf.name}, access could be wider`, zh: `去掉 ${leaf.name} 可能放宽访问` };
    }
  }
  return undefined;
}

/** Whether an unknown key looks meant to restrict something, or to hold a secret. */
export function looksProtective(path: Place, value: unknown): boolean {
  if (/^[_/#]|^(comment|note|description)s?$/i.test(String(path.at(-1)))) return false;
  const isTelltale = (word: string): boolean =>
    !["tokens", "auto"].includes(word) && nearest(word, rules.TELLTALE_WORDS).length > 0;
  const tells = ({ path: inner, value }: { path: Place; value: unknown }): boolean => {
    const key = String(inner.at(-1));
    const looksRandom = typeof value === "string" && /^(?=.*\d)\S{16,}$|\$\{/.test(value);
    return (
      rules.TELLTALE_CHINESE.test(key) || [key, ...wordsOf(key)].some(isTelltale) || (/key$/i.test(key) && looksRandom)
    );
  };
  const switchesOff = value === false && /enable/i.test(String(path.at(-1)));
  return switchesOff || rules.GUARDED_SECTION.test(path.join(".")) || [...walk(value, path)].some(tells);
}

function mayAdd(leaf: Leaf, before: unknown, wasInForce: boolean, { install, earlier }: Background): boolean {
  const { name, path, value } = leaf;
  const ranked = rules.RANKED.find(({ at }) => at.test(name));
  if (ranked) {
    const [rank, now] = [value, valueAt(before, path)].map((one) => ranked.order.indexOf(one as string)) as [
      number,
      number,
    ];
    return rank === 0 || (rank > 0 && (now >= 0 ? rank <= now : wasInForce && rank < ranked.opensAt));
  }
  if (isOpen(leaf, before)) return false;
  if (rules.DENY_LIST.test(name)) return typeof value === "string";
  if (value === false && (rules.OPENS_IF_TRUE.test(name) || name.endsWith(".enabled"))) return true;
  if (value === true && rules.OPENS_IF_FALSE.test(name)) return true;
  if (isGuarded(name) || rules.SECRET.test(name))
    return wasInForce && typeof value === "string" && !rules.ALLOW_LIST.test(name);
  if (wasInForce || typeof value !== "string") return true;
  if (rules.ADDRESS.test(name)) return isFamiliar(value, [before, earlier]);
  const inner = rules.FILE.test(name)
    ? relative(install.stateDir, expandHome(value, install.userHome) ?? "")
    : undefined;
  return inner === undefined || !(inner === "" || inner.startsWith("..") || isAbsolute(inner));
}

function isOpen({ name, path, value }: Leaf, before: unknown): boolean {
  const ranked = rules.RANKED.find(({ at }) => at.test(name));
  if (ranked) return ranked.order.indexOf(value as string) >= ranked.opensAt;
  if (value === true && rules.OPENS_IF_TRUE.test(name)) return true;
  if (value === false && rules.OPENS_IF_FALSE.test(name)) return true;
  const wildcard = path.indexOf("*");
  const addsWildcard = value === "*" || (wildcard >= 0 && valueAt(before, path.slice(0, wildcard + 1)) === undefined);
  return addsWildcard && isGuarded(name) && !rules.DENY_LIST.test(name);
}

/** An empty allow list may mean "everyone". */
function narrows({ name, path, value }: Leaf, after: unknown): boolean {
  const rest = valueAt(after, path.slice(0, -1));
  return value === true
    ? rules.OPENS_IF_TRUE.test(name)
    : rules.ALLOW_LIST.test(name) && Array.isArray(rest) && rest.length > 0;
}

function isGuarded(name: string): boolean {
  const { GUARDED_SECTION, GUARDED_SETTING, OPENS_IF_TRUE, OPENS_IF_FALSE, RANKED } = rules;
  const patterns = [GUARDED_SECTION, GUARDED_SETTING, OPENS_IF_TRUE, OPENS_IF_FALSE, ...RANKED.map(({ at }) => at)];
  return !rules.HARMLESS.test(name) && patterns.some((pattern) => pattern.test(name));
}

function isSecret({ name, value }: Leaf): boolean {
  return rules.SECRET.test(name) && value !== "" && (typeof value === "string" || typeof value === "number");
}

/** This machine, or a host that the config already names. */
function isFamiliar(url: string, configs: unknown[]): boolean {
  const hostOf = (text: unknown): string | undefined =>
    (typeof text === "string" && URL.parse(text)?.hostname) || undefined;
  const hosts = configs.flatMap(leavesOf).map(({ value }) => hostOf(value));
  return !url.includes("${") && ["127.0.0.1", "localhost", "[::1]", ...hosts].includes(hostOf(url) ?? "");
}

/** `sandbox: "all"` is the same setting as `sandbox: { mode: "all" }`. */
function isSameSetting(from: Leaf, to: Leaf): boolean {
  return to.name === from.name || [".enabled", ".mode", ".primary"].some((key) => to.name === from.name + key);
}

/** The key is spelt right and stands in its own section, wherever that section stood. */
function isSamePlace(from: Leaf, to: Leaf): boolean {
  const [[key, section = ""], [toKey, toSection = ""]] = [from, to].map(({ name }) => name.split(".").reverse()) as [
    string[],
    string[],
  ];
  return isSameSetting(from, to) || (key === toKey && slips(section, toSection) < Infinity);
}

function isSameKey(from: Leaf, to: Leaf): boolean {
  const keysOf = ({ path }: Leaf): string[] => path.filter((step) => typeof step === "string");
  const [a, b] = [keysOf(from), keysOf(to)];
  const isAmong = (key: string, keys: string[]): boolean =>
    nearest(key, keys).length > 0 || wordsOf(key).every((word) => nearest(word, keys.flatMap(wordsOf)).length > 0);
  const [lastA, lastB] = [a.at(-1) as string, b.at(-1) as string];
  const isRenamed =
    a.slice(0, -1).join() === b.slice(0, -1).join() && rules.SECRET.test(to.name) && /token$|key$/i.test(lastA);
  return isRenamed || (isAmong(lastA, b) && isAmong(lastB, a));
}

function isSameValue({ value: from }: Leaf, { value: to, name }: Leaf): boolean {
  if (typeof to === "boolean") return booleanOf(from) === to;
  if (typeof to === "object") return JSON.stringify(from) === JSON.stringify(to);
  // An id of 19 digits has lost its last ones as a number.
  if (String(from) === String(to) || (typeof from === "number" && from === Number(to))) return true;
  if (typeof from !== "string") return false;
  const isChoice =
    rules.RANKED.some(({ at }) => at.test(name)) ||
    /(mode|scope|policy|visibility|ownership|source|\.auth)$/i.test(name);
  return (
    itemsOf(from).includes(to) || (isChoice && (slips(from, String(to)) < Infinity || isSynonym(from, String(to))))
  );
}

const identity = ({ name, value }: Leaf): string => JSON.stringify([name, value]);

/** An empty section counts, since its mere presence can admit a group. */
function missingFrom(other: unknown, data: unknown): Leaf[] {
  const there = new Set(namedLeaves(other).map(identity));
  const isStillThere = ({ path, value }: Leaf): boolean =>
    typeof value === "object" &&
    value !== null &&
    typeof valueAt(other, path) === "object" &&
    valueAt(other, path) !== null;
  return namedLeaves(data).filter((leaf) => !there.has(identity(leaf)) && !isStillThere(leaf));
}

function namedLeaves(data: unknown): Leaf[] {
  const nameOf = (path: Place): string =>
    path
      .flatMap((step, at) =>
        typeof step === "string" ? step : (asObject(valueAt(data, path.slice(0, at + 1))).id ?? []),
      )
      .join(".");
  return [...walk(data)]
    .filter(({ value }) => typeof value !== "object" || value === null || Object.keys(value).length === 0)
    .map(({ path, value }) => ({ path, value, name: nameOf(path) }));
}
