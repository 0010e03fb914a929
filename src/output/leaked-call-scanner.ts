import { matchAt } from "../system/match-at.ts";
import { BRACKETED_LEADS, MARKED_LEADS, PLAIN_LEADS, WRAPPER_LEADS } from "./markup-dialects.ts";
import { FENCED_START, MARKED_START, OPENER, PLAIN_START } from "./repairs/call-starts.ts";
import type { StreamPattern } from "./repairs/patterns.ts";
import { endOfQuotation, LINE_END, LINE_QUOTATION, QUOTATION, QUOTATION_LEADS } from "./repairs/quotations.ts";

type Mode = keyof StreamPattern;

const LINE_START = /(?<=\n {0,3})/y;
const INDENTED = /(?<=\n(?: {4}| {0,3}\t))/y;
/** A full stop with no space after it is more often part of a name, unless a bracket follows. */
const SENTENCE_START = /(?<=\n {0,3}|[.!?:] |[。！？：])|(?<=[.!?:])(?=[{[])/y;
/**
 * Ends with a character that may begin a call or a quotation. It takes in what precedes that character, since looking
 * back from every place is several times slower. A backtick inside a word is an apostrophe.
 */
const WORTH_A_LOOK =
  /<(?=[\w|｜ !]|$)|\[(?=T|$)|\](?=<|$)|✿|`(?<![a-zA-Z]`)|\n(?: {0,3}[!-~]|(?: {4}| {0,3}\t)[^\n])|[.!?:](?: [!-~]|[{[])|[。！？：][!-~]/g;
/** As far as those patterns look back. */
const CONTEXT_CHARS = 5;

/** Finds where a tool call written as text begins, however the text is split. Quoted markup begins none. */
export class LeakedCallScanner {
  readonly #toolNames: readonly string[];
  /** A little of the decided text, then the text whose meaning depends on what comes next. */
  #text = "\n";
  #at = 1;
  /** Where `#text` stands in the reply. */
  #offset = -1;
  #quotationEnd: StreamPattern | undefined;
  #suspicious = false;
  /** Where a fence may hold a call: at the reply's first character, which is -1 until it has come. */
  #fenceAt: number | undefined;
  /** Where the markup begins. */
  start: number | undefined;

  constructor(toolNames: readonly string[], { readsFence } = { readsFence: true }) {
    this.#toolNames = toolNames;
    if (readsFence) this.#fenceAt = -1;
  }

  /** Something begins as a call does. Whether it is one depends on the whole reply, which `repairReply` reads. */
  get found(): boolean {
    return this.start !== undefined;
  }

  /** The text so far must not be shown: it holds a call, or may end with the start of one. */
  get holding(): boolean {
    return this.found || this.#suspicious;
  }

  push(piece: string): void {
    if (this.found) return;
    if (this.#fenceAt === -1 && /\S/.test(piece)) this.#fenceAt = this.#offset + this.#text.length + piece.search(/\S/);
    const dropped = Math.max(0, this.#at - CONTEXT_CHARS);
    this.#text = this.#text.slice(dropped) + piece;
    this.#at -= dropped;
    this.#offset += dropped;
    this.#scan("begun");
  }

  end(): void {
    if (this.found) return;
    // An opener that ends the reply, and no sentence, is a call whose body was cut or swallowed.
    if (this.#suspicious && this.#isAt(SENTENCE_START) && this.#isAt(OPENER)) this.start = this.#offset + this.#at;
    else this.#scan("whole");
  }

  #isAt(sticky: RegExp): boolean {
    return matchAt(sticky, this.#text, this.#at) !== null;
  }

  #scan(mode: Mode): void {
    this.#suspicious = false;
    for (;;) {
      if (this.#quotationEnd === undefined) {
        if (!this.#findsLead() || !this.#look(mode)) return;
      } else {
        const next = matchAt(this.#quotationEnd[mode], this.#text, this.#at);
        this.#at = next?.index ?? this.#text.length;
        if (next === null || this.#mayGoOn(next, mode)) return;
        // The last character of a closer is the one that shows it to be complete, and may itself begin something.
        this.#at += next[0].length - 1;
        this.#quotationEnd = undefined;
      }
    }
  }

  #findsLead(): boolean {
    WORTH_A_LOOK.lastIndex = Math.max(0, this.#at - CONTEXT_CHARS);
    while (WORTH_A_LOOK.test(this.#text)) {
      const last = WORTH_A_LOOK.lastIndex - 1;
      if (last >= this.#at) {
        this.#at = last;
        return true;
      }
      // A full stop that begins a line also ends a sentence.
      if (".!?:。！？：".includes(this.#text.charAt(last))) WORTH_A_LOOK.lastIndex = last;
    }
    this.#at = this.#text.length;
    return false;
  }

  /** The lead that stands at `at`, or that the text ends within. */
  #leadAt(leads: readonly string[], at = this.#at): string | undefined {
    const text = this.#text;
    if (at === text.length) return leads[0];
    const first = text.charCodeAt(at);
    return leads.find((lead) => lead.charCodeAt(0) === first && lead.startsWith(text.slice(at, at + lead.length)));
  }

  #mayGoOn(match: RegExpExecArray, mode: Mode): boolean {
    return mode === "begun" && match.index + match[0].length === this.#text.length;
  }

  /** Returns whether to scan on. */
  #look(mode: Mode): boolean {
    if (this.#isAt(INDENTED)) {
      this.#quotationEnd = LINE_END;
      return true;
    }
    const call = this.#callAfter(this.#leadAt(MARKED_LEADS), MARKED_START, mode) ?? this.#plainCall(mode);
    if (call !== undefined) {
      if (call === "begun") this.#suspicious = true;
      else this.start = this.#offset + this.#at;
      return false;
    }
    const quotation = this.#leadAt(QUOTATION_LEADS) && (this.#isAt(LINE_START) ? LINE_QUOTATION : QUOTATION);
    const opening = quotation ? matchAt(quotation[mode], this.#text, this.#at) : null;
    if (opening !== null && this.#mayGoOn(opening, mode)) return false;
    if (opening !== null) this.#quotationEnd = endOfQuotation(opening);
    // A fence's closer begins with a line break, which an empty fence shares with its opener.
    this.#at += opening?.[0].trimEnd().length ?? 1;
    return true;
  }

  #plainCall(mode: Mode): Mode | undefined {
    const [at, names] = [this.#at, this.#toolNames];
    const wrapper = this.#offset + at === this.#fenceAt ? this.#leadAt(WRAPPER_LEADS) : undefined;
    if (wrapper) return this.#callAfter(wrapper, FENCED_START, mode);
    if (!this.#isAt(SENTENCE_START)) return undefined;
    if (this.#text[at] !== "[")
      return this.#callAfter(this.#leadAt(PLAIN_LEADS) ?? this.#leadAt(names), PLAIN_START, mode);
    const lead = this.#leadAt(BRACKETED_LEADS, at + 1) ?? this.#leadAt(names, at + 1);
    return this.#callAfter(lead && `[${lead}`, PLAIN_START, mode);
  }

  /** How much of a call's start stands here. */
  #callAfter(lead: string | undefined, start: StreamPattern, mode: Mode): Mode | undefined {
    if (lead === undefined) return undefined;
    if (this.#at + lead.length >= this.#text.length) return mode === "begun" ? mode : undefined;
    const call = matchAt(start[mode], this.#text, this.#at);
    if (call === null) return undefined;
    const extent = this.#mayGoOn(call, mode) ? "begun" : "whole";
    const name = call.groups?.name;
    if (start === MARKED_START || name === undefined) return extent;
    const unfinished = extent === "begun" && call[0].endsWith(name);
    const isOffered = this.#toolNames.some((offered) => (unfinished ? offered.startsWith(name) : offered === name));
    return isOffered ? extent : undefined;
  }
}
