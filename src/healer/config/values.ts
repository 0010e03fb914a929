import JSON5 from "json5";
import { choicesOf, fits, keysOf, type Schema } from "../../openclaw/schema/shapes.ts";
import { nearest, plain } from "./spelling.ts";

const YES = ["true", "yes", "y", "on", "1", "enable", "enabled", "是", "开", "开启", "启用"];
const NO = ["false", "no", "n", "off", "0", "disable", "disabled", "否", "关", "关闭", "禁用"];

/** What people write for a choice. Only where the right-hand side is one of the setting's choices. */
const SYNONYMS: Record<string, string[]> = {
  loopback: ["localhost", "127001", "local"],
  local: ["localhost", "loopback"],
  allowlist: ["whitelist"],
  disabled: ["off", "false", "none", "closed", "disable", "deny"],
  off: ["false", "disabled", "none", "no"],
  on: ["true", "enabled", "yes"],
  warn: ["warning"],
  pairing: ["pair"],
  "openai-completions": ["openai", "openaicompatible", "openaichat", "openaichatcompletions", "chatcompletions"],
  "anthropic-messages": ["anthropic"],
};

/** The key that a bare value stands for, where a section is wanted. */
const MAIN_KEYS = ["primary", "mode", "enabled", "every"];

/** Each value that fits, and that `value` may have been meant as. `source` is how the file spells it. */
export function readingsOf(value: unknown, shapes: Schema[], source?: string): unknown[] {
  const text = typeof value === "string" ? value : undefined;
  const isScalar = typeof value !== "object";
  const choices = choicesOf(shapes).filter((choice) => typeof choice === "string");
  const digits = typeof value === "number" ? (/^[+-]?\d+$/.exec(source ?? "")?.[0] ?? String(value)) : undefined;
  const only = Array.isArray(value) && value.length === 1 ? value[0] : undefined;

  const likeliestFirst: unknown[][] = [
    isScalar ? choices.filter((choice) => isSynonym(String(value), choice)) : [],
    text === undefined ? [] : nearest(text, choices),
    [numberOf(text), digits],
    [booleanOf(value)],
    text === undefined ? [] : [parsed(text)],
    value === null || Array.isArray(value) ? [] : [text === undefined ? [value] : itemsOf(text)],
    digits === undefined ? [] : [[digits]],
    [only],
    // A list of models where one with fallbacks is wanted.
    Array.isArray(value) && keysOf(shapes).includes("fallbacks")
      ? [{ primary: value[0], fallbacks: value.slice(1) }]
      : [],
    isScalar ? MAIN_KEYS.filter((key) => keysOf(shapes).includes(key)).map((key) => ({ [key]: value })) : [],
    text !== undefined && keysOf(shapes).includes("id") ? [{ id: text, name: text }] : [],
  ];
  const fitting = likeliestFirst.map((group) =>
    group.filter((one) => one !== undefined && one !== value && fits(shapes, one)),
  );
  return fitting.find((group) => group.length > 0) ?? [];
}

export function isSynonym(written: string, choice: string): boolean {
  return Object.hasOwn(SYNONYMS, choice) && (SYNONYMS[choice] as string[]).includes(plain(written));
}

export function booleanOf(value: unknown): boolean | undefined {
  if (typeof value === "object") return undefined;
  const word = String(value).trim().toLowerCase();
  const [isYes, isNo] = [
    YES.includes(word) || nearest(word, ["true"]).length > 0,
    NO.includes(word) || nearest(word, ["false"]).length > 0,
  ];
  return isYes === isNo ? undefined : isYes;
}

/** A list that was written as one string. As one item, "exec, browser" would deny neither. */
export function itemsOf(text: string): unknown[] {
  const list = parsed(text);
  if (Array.isArray(list)) return list;
  return /^[^\s,，]+(\s*[,，]\s*[^\s,，]+)+$/.test(text) ? text.split(/\s*[,，]\s*/) : text === "" ? [] : [text];
}

function numberOf(text: string | undefined): number | undefined {
  const digits = text
    ?.normalize("NFKC")
    .trim()
    .replace(/(?<=\d)[_,](?=\d{3}\b|\d{3}_)/g, "");
  const [, number, thousands] = /^([+-]?\d{1,15}(?:\.\d+)?)(k?)$/i.exec(digits ?? "") ?? [];
  return number === undefined ? undefined : Number(number) * (thousands ? 1000 : 1);
}

function parsed(text: string): unknown {
  try {
    return /^\s*[[{]/.test(text) ? JSON5.parse(text) : undefined;
  } catch {
    return undefined;
  }
}
