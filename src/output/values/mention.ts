import type { Words } from "../../journal/causes.ts";
import type { Notation } from "../rules/rule.ts";
import type { Decimal } from "./decimal.ts";
import type { Unit } from "./units.ts";
import type { Zone } from "./zones.ts";

interface Placed {
  start: number;
  end: number;
  /** As written, but in plain characters and without emphasis. */
  text: string;
  /** May be no value at all, like the 一 of 一起 or the 4 of GPT-4. */
  incidental?: boolean | undefined;
  /** Another way to take the same text: `1/4` is a date, or two numbers. */
  otherwise?: Mention[] | undefined;
}

export interface NumberMention extends Placed {
  kind: "number";
  /** Several if it is ambiguous. */
  readings: Decimal[];
  unit: Unit | undefined;
  /** The power of ten that a closing word such as "million" gave it. A range shares it: 5-6万. */
  scale: number;
}

/** As much of a date as was written. */
export interface PartialDate {
  year?: number | undefined;
  month?: number | undefined;
  day?: number | undefined;
}

export interface DateMention extends Placed {
  kind: "date";
  /** None for a weekday on its own, or a date that does not exist. */
  readings: PartialDate[];
  /** Monday is 1, Sunday 7. */
  weekday?: number | undefined;
  fault?: Words | undefined;
}

export interface TimeMention extends Placed {
  kind: "time";
  /** Seconds since the date's midnight; a day or more for `24:00` and 晚上12点. */
  readings: number[];
  /** Nothing says which half of the day it is in. */
  open: boolean;
  /** Several for an abbreviation such as CST. */
  zones?: Zone[] | undefined;
  /** The date written beside it. */
  date?: DateMention | undefined;
  fault?: Words | undefined;
}

export type Mention = NumberMention | DateMention | TimeMention;

/** One pass over a text. */
export interface Scan {
  text: string;
  notation: Notation;
  now: number;
  /** Where the last mention ended. Nothing before it can be a sign or a prefix. */
  floor: number;
  /** Names of zones that may still be looked up in vain, since each miss is slow. */
  zoneMisses: number;
}
