import type { Words } from "../../../journal/causes.ts";
import type { Notation } from "../../rules/rule.ts";
import type { Mention } from "../../values/mention.ts";

export interface Contradiction extends Words {
  /** False where a sound text could look the same. */
  isCertain: boolean;
}

export interface Subject {
  text: string;
  fields: ReadonlyMap<string, unknown[]>;
  notation: Notation;
  now: number;
}

export interface ReadSubject extends Subject {
  /** The text without its code. */
  prose: string;
  /** Those of `prose`, in order. */
  mentions: Mention[];
}

const SENTENCE_END = /[\n。；]|[.;!?] /;
const REACH = 100;

/** The sentence around a place, as far as it is near. */
export function sentenceAround(text: string, start: number, end: number): string {
  const before = text
    .slice(Math.max(0, start - REACH), start)
    .split(SENTENCE_END)
    .at(-1);
  return before + text.slice(start, end) + text.slice(end, end + REACH).split(SENTENCE_END)[0];
}

/** A text may quote a mistake in order to correct it. */
export const CORRECTING =
  /\b(?:wrong|incorrect|false|mistake|typo|error|should (?:be|read)|not (?:true|right|correct)|mismatch)|错|有误|不对|不符|应为|不成立/i;
