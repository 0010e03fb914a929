import { parseJson } from "../../protocols/json.ts";
import type { Notation } from "../rules/rule.ts";
import { decimal } from "./decimal.ts";
import type { Mention } from "./mention.ts";
import { mentionsIn } from "./mentions.ts";
import { numbersOf, preferring } from "./number.ts";
import { plainText } from "./plain-text.ts";
import { statedValues } from "./stated-values.ts";

export type Comparison = "same" | "different" | "unclear";

const YES = /^(?:(?:yes|true|correct)\b(?! \w)|(?:是的?|对的?|正确|真)(?![\u4e00-\u9fff]))/i;
const NO = /^(?:(?:no|false|incorrect)\b(?! \w)|(?:否|不是|不对|不|错误?|假)(?![\u4e00-\u9fff]))/i;
const NEGATION = /\b(?:not|no|never|cannot|unable|unknown|unsure|unclear|sorry)\b|n't|n\/a|[不没无未非]|抱歉/i;
const LEAD_IN = /^.{0,80}?(?:\b(?:is|are|be|use|uses)\b:? |: |(?<!\d):|[是为]:?)/is;
const ANNOUNCED = /(?:\b(?:is|are|comes to|totals?)|[:是为共计]) ?$/i;
const SEPARATOR = /[\n;；、，]|,(?!\d{3}\b)| and | & |以及|[和及与]/;
const SHORT_WORDS = 4;
/** Items are compared each with each. */
const LONGEST_LIST = 100;

/** Whether two answers give the same value. Either may be a field's value, or a model's short reply. */
export function compareValues(a: unknown, b: unknown, notation: Notation, now: number): Comparison {
  if (a === b) return "same";
  if (a === null || a === undefined || b === null || b === undefined) return "unclear";
  const compare = (x: unknown, y: unknown): Comparison => compareValues(x, y, notation, now);
  if (typeof a === "object" || typeof b === "object") return compareStructures(parsed(a), parsed(b), compare);

  const [x, y] = [textOf(a), textOf(b)];
  if (folded(x) === folded(y)) return "same";
  const [p, q] = [truthOf(x), truthOf(y)];
  if (p !== undefined && q !== undefined) return p === q ? "same" : "different";
  if (typeof a === "boolean" || typeof b === "boolean") return "unclear";
  return compareMentions(x, y, notation, now) ?? compareWords(x, y, compare);
}

function textOf(value: unknown): string {
  // A fourth decimal keeps a JSON number such as 1.234 from being read as grouped.
  if (typeof value === "number" && Number.isFinite(value)) return decimal(value).replace(/\.\d{3}$/, "$&0");
  return plainText(String(value).replace(/^```\w*\n/gm, "")).text.trim();
}

function folded(text: string): string {
  return text
    .toLowerCase()
    .replace(/\s+/g, " ")
    .replace(/^(?:["'“‘「《]|the ){1,3}|["'”’」》.。!！]{1,3}$/g, "")
    .trim();
}

function truthOf(text: string): boolean | undefined {
  const answers = [folded(text), folded(text.replace(LEAD_IN, ""))];
  const answer = answers.find((each) => YES.test(each) || NO.test(each));
  return answer === undefined ? undefined : YES.test(answer);
}

function parsed(value: unknown): unknown {
  if (typeof value !== "string") return value;
  const end = Math.max(value.lastIndexOf("]"), value.lastIndexOf("}")) + 1;
  return parseJson(value.slice(value.search(/[[{]/), end)) ?? value;
}

function overall(parts: Comparison[]): Comparison {
  return parts.includes("different") ? "different" : parts.includes("unclear") ? "unclear" : "same";
}

type Compare = (a: unknown, b: unknown) => Comparison;

function compareStructures(a: unknown, b: unknown, compare: Compare): Comparison {
  if (JSON.stringify(a) === JSON.stringify(b)) return "same";
  if (Array.isArray(a) || Array.isArray(b)) return compareLists(itemsOf(a), itemsOf(b), compare);
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return "unclear";
  const [x, y] = [new Map(Object.entries(a)), new Map(Object.entries(b))];
  return overall([...new Set([...x.keys(), ...y.keys()])].map((key) => compare(x.get(key), y.get(key))));
}

function itemsOf(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  if (typeof value !== "string") return [value];
  const list = textOf(value).replace(LEAD_IN, (lead) => (SEPARATOR.test(lead) ? lead : ""));
  const items = list.split(SEPARATOR).map((item) => item.trim().replace(/^(?:[-+•] |\d{1,3}[.)] |and )/, ""));
  return items.filter((item) => item !== "");
}

/** Order does not count. */
function compareLists(a: unknown[], b: unknown[], compare: Compare): Comparison {
  if (Math.max(a.length, b.length) > LONGEST_LIST) return "unclear";
  const left = [...b];
  const unmatched = a.filter((item) => {
    const at = left.findIndex((other) => compare(item, other) === "same");
    if (at >= 0) left.splice(at, 1);
    return at < 0;
  });
  if (unmatched.length + left.length === 0) return "same";
  return unmatched.some((item) => left.some((other) => compare(item, other) === "unclear")) ? "unclear" : "different";
}

/** The share of a text's letters and digits that its mentions take up. */
function coverage(text: string, mentions: Mention[]): number {
  const size = (part: string): number => part.replace(/[^\p{L}\d]/gu, "").length;
  return mentions.reduce((total, mention) => total + size(mention.text), 0) / (size(text) || 1);
}

/** A reply that shows its working gives its answer after the last equals sign, or as the one number it announces. */
function concludedIn(reply: string, notation: Notation): Mention[] {
  const text = reply.slice(reply.lastIndexOf("=") + 1).trim();
  const numbers = numbersOf(text, notation);
  const [first, ...later] = numbers;
  const isAnnounced = ({ start }: Mention): boolean => ANNOUNCED.test(text.slice(Math.max(0, start - 10), start));
  const last = later.at(-1);
  const isConclusion =
    last && first && first.start > 0 && isAnnounced(last) && numbers.filter(isAnnounced).length === 1;
  return isConclusion ? [last] : numbers;
}

/** The "apple" of "3 apples". Only a model could tell whether another word means the same. */
function countedIn(text: string, [only, ...others]: Mention[]): string {
  if (only?.kind !== "number" || only.unit || others.length > 0) return "";
  const after = folded(text.slice(text.lastIndexOf(only.text) + only.text.length));
  return /^(?!(?:in|total|overall|exactly)\b)(?:[a-z]{3,}?(?=(?:e?s)?\b)|[\u4e00-\u9fff]+)/.exec(after)?.[0] ?? "";
}

/** Undefined if neither text is about a number, date or time. */
function compareMentions(a: string, b: string, notation: Notation, now: number): Comparison | undefined {
  const [value, reply] = [a, b]
    .map((text) => {
      const mentions = mentionsIn(text, notation, now).filter(
        ({ incidental, text: written }) => !incidental || written === folded(text) || written === text,
      );
      // "3 people" is a number, and "PostgreSQL 16" a name.
      const leads = mentions[0] !== undefined && mentions[0].start < 2 && text.length < 30;
      const share = Math.max(coverage(text, mentions), coverage(text.replace(LEAD_IN, ""), mentions));
      return { text, mentions, share: Math.max(Math.min(share, 1), leads ? 0.5 : 0) };
    })
    .sort((x, y) => y.share - x.share || x.text.length - y.text.length);
  if (!value || !reply || value.share < 0.5) return undefined;
  if (NEGATION.test(reply.text) !== NEGATION.test(value.text) && /\bnot\b|n't|不是|并非/.test(reply.text))
    return "unclear";

  const isNumber = value.mentions.every(({ kind }) => kind === "number") || /^\d+ ?\/ ?\d+$/.test(value.text);
  const kinds = isNumber ? (["number"] as const) : (["date", "time"] as const);
  const mentionsOf = (text: string): Mention[] => {
    if (!isNumber) return preferring(mentionsIn(text, notation, now), ({ incidental }) => !incidental);
    return concludedIn(text, notation);
  };
  const [x, y] = [mentionsOf(value.text), mentionsOf(reply.text)];
  const [inX, inY] = [statedValues(x, notation, now), statedValues(y, notation, now)];
  if (y.some((mention) => mention.kind === "time" && inX.hasInstant(mention)) && x.length + y.length === 4)
    return "same";

  const [ourThing, theirThing] = [countedIn(value.text, x), countedIn(reply.text, y)];
  const isSameThing = ourThing.includes(theirThing) || theirThing.includes(ourThing);

  const parts = kinds.flatMap((kind): Comparison[] => {
    const [ours, theirs] = [x.filter((each) => each.kind === kind), y.filter((each) => each.kind === kind)];
    if (ours.length === 0) return [];
    if (theirs.length === 0 || [...ours, ...theirs].some((each) => "fault" in each && each.fault)) return ["unclear"];
    const isWeekdayOnly = ({ readings }: Mention): boolean => readings.length === 0;
    if (ours.every(isWeekdayOnly) !== theirs.every(isWeekdayOnly)) return ["unclear"];
    const support = [...ours.map(inY.supportFor), ...theirs.map(inX.supportFor)];
    if (support.every((each) => each === "all")) return [isSameThing ? "same" : "unclear"];
    const isOneOfMany = ours.length !== theirs.length && support.includes("all");
    const isVaguer = ours.length + theirs.length === 2 && support.includes("all");
    return [isOneOfMany || isVaguer || !support.includes("none") ? "unclear" : "different"];
  });
  return parts.length > 0 ? overall(parts) : "unclear";
}

function compareWords(a: string, b: string, compare: Compare): Comparison {
  const [x = "", y = ""] = [a, b].map((text) => folded(folded(text).replace(LEAD_IN, "")));
  const squeezed = (text: string): string => text.replace(/(?<!\d)[ _-]|[ _-](?!\d)/g, "");
  const spellings = (text: string, answer: string): string[] => [squeezed(folded(text)), squeezed(answer)];
  if (NEGATION.test(a) !== NEGATION.test(b)) return "unclear";
  const isSentences = x !== folded(a) && y !== folded(b);
  if (!isSentences && spellings(a, x).some((each) => spellings(b, y).includes(each))) return "same";
  if (SEPARATOR.test(x) && SEPARATOR.test(y)) {
    const lists = compareLists(itemsOf(a), itemsOf(b), compare);
    if (lists === "same" || itemsOf(a).every((item) => isShort(String(item)))) return lists;
  }
  // Only a model could tell whether a longer text, a fuller name or a translation means the same.
  const isChinese = (text: string): boolean => /[\u4e00-\u9fff]/.test(text);
  if (!isShort(x) || !isShort(y) || x.includes(y) || y.includes(x) || isChinese(x) !== isChinese(y)) return "unclear";
  return "different";
}

function isShort(text: string): boolean {
  return text.length <= 40 && (text.match(/[\u4e00-\u9fff]{1,2}|[^\s\u4e00-\u9fff]+/g)?.length ?? 0) <= SHORT_WORDS;
}
