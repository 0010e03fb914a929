import { dirname, resolve } from "node:path";
import JSON5 from "json5";
import { secrecyOf } from "../../journal/redact-names.ts";
import { attempt } from "../../openclaw/attempt.ts";
import { readTail } from "../../system/tail.ts";

// The config is read without a parser, since its secrets matter most when it is broken.

/** Shorter ones are placeholders, such as "ollama". */
export const SHORTEST_KEY = 12;
const MOST_BYTES = 1_000_000;
const MOST_FILES = 50;
const COMMENT = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$(?![\s\S]))/;
/** One that is left open ends with its line. */
const STRING = /"(?:[^"\\\n]|\\[\s\S])*"?|'(?:[^'\\\n]|\\[\s\S])*'?|[“”‘’][^"“”‘’\n]*["“”‘’]?/;
/** A value that has lost its quotes may hold colons, as an address or a bot's token does. */
const BARE = /(?<=[:：] {0,9})[^\s{}[\],，"'“”‘’]+|[^\s{}[\],，:："'“”‘’]+/;
const TOKEN = new RegExp(`${COMMENT.source}|${STRING.source}|[{}[\\]]|${BARE.source}`, "g");

/** Loose, for misspelt keys. */
const MAY_NAME_SECRET = /tok|pas|pwd|sec|k(?:ey|ye)|cred|cookie|auth|sign|webhook|^api./i;
const HOLDS_SECRETS = /^(?:headers|env|vars)$/;
const NAMES_A_THING = /^(?:id|name|model|primary|fallbacks|alias|provider|agentId|api|auth|mode|lastTouched\w+)$/;
const OPAQUE = /^(?=.*\d)(?=.*[a-z])[^\s/\\]{12,}$|[\w+=-]{32}/i;
/** A path, or an address with no password, query or long segment. */
const PLACE = /^(?:~?\/[\w.-]+\/[\w./ -]*|[A-Z]:\\.*|https?:\/\/[\w.:[\]-]+(?:\/[\w.-]{0,15})*)$/;

export interface ConfigValue {
  start: number;
  end: number;
  /** The key, or whatever else stands before it, such as a flag in a list. Absent for a comment. */
  name?: string;
  text: string;
  isSecret: boolean;
}

/** The text of a config and of the files that it includes. */
export function configTexts(root: string): Map<string, string> {
  const texts = new Map([[root, ""]]);
  for (const file of texts.keys()) {
    const text = readTail(file, MOST_BYTES);
    texts.set(file, text);
    for (const [, names = ""] of text.matchAll(/\$include["']?\s*:\s*(\[[^\]]*|"[^"]*"|'[^']*')/g)) {
      for (const [, name = ""] of names.matchAll(/["']([^"']+)["']/g)) {
        const included = resolve(dirname(file), name);
        if (!texts.has(included) && texts.size < MOST_FILES) texts.set(included, "");
      }
    }
  }
  return texts;
}

export function valuesIn(source: string): ConfigValue[] {
  const values: ConfigValue[] = [];
  const parents: { key: string; isList: boolean }[] = [];
  let previous = "";
  for (const { 0: token, index: start } of source.matchAll(TOKEN)) {
    const end = start + token.length;
    if (/^\/[/*]/.test(token)) values.push({ start, end, text: token, isSecret: false });
    else if (token === "{" || token === "[") parents.push({ key: previous, isList: token === "[" });
    else if (token === "}" || token === "]") parents.pop();
    else {
      const text = unquoted(token);
      const { key = "", isList = false } = parents.at(-1) ?? {};
      const name = isList && !previous.startsWith("-") ? key : previous;
      const isKey = /^\s*[:：]/.test(source.slice(end, end + 20));
      if (!isKey) values.push({ start, end, name, text, isSecret: isSecret(name, text, HOLDS_SECRETS.test(key)) });
      previous = text;
    }
  }
  return values;
}

/** With `isSuspect`, any value counts that is not plainly something else. */
export function isSecret(name: string, value: string, isSuspect: boolean): boolean {
  if (/^(?:true|false|null|\$\{\w+\}|)$/.test(value)) return false;
  const secrecy = secrecyOf(name);
  if (secrecy === "strong" || secrecy === "password") return true;
  if (value.length < 8 || PLACE.test(value)) return false;
  if (isSuspect) return true;
  return !NAMES_A_THING.test(name) && (MAY_NAME_SECRET.test(name) || OPAQUE.test(value));
}

function unquoted(token: string): string {
  const parsed = /^["']/.test(token) ? attempt(() => JSON5.parse<string>(token)) : undefined;
  return parsed ?? token.replace(/^["'“”‘’]|["'“”‘’]?[,，]?\s{0,20}$/g, "");
}
