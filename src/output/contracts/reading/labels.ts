import { keyOf, type Vocabulary } from "../vocabulary.ts";
import type { Span } from "./node.ts";

export interface Label {
  /** The first is that of the whole label. */
  keys: string[];
  isKnown: boolean;
  /** A scale or a zone that belongs to the value, as in `合计（万元）`. */
  unit?: string;
}

/** A label and its value, as offsets in their line. */
export interface Pair extends Span {
  label: Label;
  at: number;
  /** It may be part of a sentence. */
  isWeak: boolean;
}

export type LabelReader = (written: string) => Label;

const LONGEST_LABEL = 80;
const NO_LABEL: Label = { keys: [], isKnown: false };
const NUMBERING =
  /^[\s*]*(?:\d+(?:\.\d+)*[.)、．]|\d+(?:\.\d+)+\s|[一二三四五六七八九十]+[、.．]|[(（][\d一二三四五六七八九十]+[)）]|[①-⑳])/;
const ARTICLE = /^[\s*]*the /i;
const NOTE = /[(（]([^()（）]*)[)）]/;
const UNIT =
  /(?:[百千]?万|亿|千)(?=[美欧日港]?元|$|[,，人件台])|\b(?:thousand|million|billion)|\b(?:UTC|GMT)(?:[+-][\d:]+)?|北京时间/i;
const HAN = /\p{Script=Han}/u;

export function labelReader(vocabulary: Vocabulary): LabelReader {
  const seen = new Map<string, Label>();
  return (written) => {
    if (written.length > LONGEST_LABEL) return NO_LABEL;
    let label = seen.get(written);
    if (!label) {
      label = readLabel(written, vocabulary);
      seen.set(written, label);
    }
    return label;
  };
}

function readLabel(written: string, vocabulary: Vocabulary): Label {
  const bare = written.replace(NUMBERING, "").replace(/<\/?(?:b|strong)>/g, "");
  const inFull = keyOf(bare);
  const key = vocabulary.has(inFull) || !ARTICLE.test(bare) ? inFull : keyOf(bare.replace(ARTICLE, ""));
  if (key === "") return NO_LABEL;
  const isKnown = vocabulary.has(key);
  const note = NOTE.exec(bare)?.[1];
  if (note === undefined && !bare.includes("/")) return { keys: [key], isKnown };
  const head = bare.replace(NOTE, "");
  const [first = "", second = ""] = note === undefined ? head.split("/") : [head, note];
  // "总金额 (Total amount)" is one name in two languages. "Amount (total)" is no total.
  const names = HAN.test(first) === HAN.test(second) ? [head] : [first, second];
  const keys = [...new Set([key, ...(isKnown ? [] : names.map(keyOf))])].filter(Boolean);
  return { keys, isKnown: keys.some(vocabulary.has), unit: UNIT.exec(note ?? "")?.[0] };
}

/** Not those of `14:00` and `https://`. */
const COLON = /[:：](?!\/\/)(?<!(?:^|[^A-SU-Za-z\d])\d{1,2}[:：](?=\d\d))/g;
const BREAK = /[,;|，；｜。、！!(（\t]|[.·] |\s[-–—/]\s|\s\s|(?<=\d)\s|\s(?=\*\*|[\u4e00-\u9fff])|\u3000|<br ?\/?>/g;
const WITHOUT_COLON =
  /^(?:\*\*([^*:：]{1,60})\*\*|【([^】]{1,30})】|([^=:：\t]{1,40}?)(?= ?=| [-–—] |\t| {2}))(?![\s*]*[:：])[ \t]{0,40}(=|[-–—]{1,2} )?/;
const NUMERIC = /^[\s*]*(?:[-+\p{Sc}]{1,2}|(?:USD|EUR|GBP|CNY|RMB|人民币) ?)?[\d０-９]/u;
const SHORT_VALUE = 40;

/** Whether it begins as a number, an amount or a date does. */
export function isNumeric(text: string): boolean {
  return NUMERIC.test(text);
}

/** The labelled values of a line. There may be several: `Date: 2027-01-04 | Total: 500`. */
export function pairsIn(line: string, from: number, read: LabelReader): Pair[] {
  const pairs: Pair[] = [];
  const [lead, bold, bracketed, plain, sign] = WITHOUT_COLON.exec(line.slice(from, from + LONGEST_LABEL)) ?? [];
  const leading = lead ? read(bold ?? bracketed ?? plain ?? "") : NO_LABEL;
  if (lead && leading.isKnown) {
    const start = from + lead.length;
    const isWeak = !bracketed && !sign && !isNumeric(line.slice(start)) && start < line.length;
    pairs.push({ label: leading, at: from, start, end: line.length, isWeak });
  }
  let owner = pairs[0];
  let clauseFrom = owner?.start ?? from;
  COLON.lastIndex = clauseFrom;
  for (let match = COLON.exec(line); match; match = COLON.exec(line)) {
    const colon = match.index;
    const whole = clauseFrom === from ? read(line.slice(from, colon)) : NO_LABEL;
    const clause = whole.isKnown ? undefined : lastClause(line, clauseFrom, colon, read);
    const isFirst = clauseFrom === from && !clause?.label.isKnown;
    const { label, at } = isFirst || !clause ? { label: whole, at: from } : clause;
    // `**Total:** 5` closes its emphasis after the colon.
    const closing = /^(?:\*{1,3}|__|<\/(?:b|strong)>)/.exec(line.slice(colon + 1, colon + 10))?.[0] ?? "";
    const start = colon + 1 + (/[*<]|__/.test(line.slice(at, colon).replace(/\*\*.+\*\*/, "")) ? closing.length : 0);
    clauseFrom = start;
    if (label.keys.length === 0) continue;
    const pair = { label, at, start, end: line.length, isWeak: false };
    const previous = pairs.at(-1);
    if (owner && clause && previous) {
      const before = line.slice(owner.start, Math.min(clause.breakAt, owner.start + SHORT_VALUE + 1));
      const isShort = before.length <= SHORT_VALUE && before.trim() !== "";
      pair.isWeak = !(/[|｜]/.test(line.charAt(clause.breakAt)) || (isShort && (label.isKnown || isNumeric(before))));
      if (previous !== owner) previous.end = Math.max(previous.start, clause.breakAt);
      if (!pair.isWeak) owner.end = clause.breakAt;
    }
    if (!pair.isWeak) owner = pair;
    pairs.push(pair);
  }
  return pairs;
}

function lastClause(line: string, from: number, colon: number, read: LabelReader) {
  const start = Math.max(from, colon - SHORT_VALUE);
  const window = line.slice(start, colon);
  let clause = start === from ? { at: from, breakAt: from } : undefined;
  let isAdjacent = false;
  BREAK.lastIndex = 0;
  for (let match = BREAK.exec(window); match; match = BREAK.exec(window)) {
    const breakAt = start + match.index;
    // A bracket that closes before the colon is the label's own note.
    if (/[(（]/.test(match[0]) && /[)）]/.test(window.slice(match.index))) continue;
    isAdjacent = clause !== undefined && clause.at > from && line.slice(clause.at, breakAt).trim() === "";
    clause = { at: breakAt + match[0].length, breakAt: isAdjacent && clause ? clause.breakAt : breakAt };
  }
  return clause && { ...clause, label: read(line.slice(clause.at, colon)) };
}
