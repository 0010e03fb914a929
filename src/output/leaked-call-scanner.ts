import { MARKED_START, OPENER, PLAIN_START } from "./repairs/call-starts.ts";
import { matchAt, type StreamPattern } from "./repairs/patterns.ts";
import { endOfQuotation, LINE_END, LINE_QUOTATION, QUOTATION } from "./repairs/quotations.ts";

const LINE_START = /(?<=\n {0,3})/y;
const INDENTED = /(?<=\n(?: {4}| {0,3}\t))/y;
/** A full stop with no space after it is more often part of a name, unless a bracket follows. */
const SENTENCE_START = /(?<=\n {0,3}|[.!?:] |[。！？：])|(?<=[.!?:])(?=[{[])/y;
/** A backtick inside a word is an apostrophe. */
const WORTH_A_LOOK = new RegExp(
  `[<[\\]✿]|(?<![a-zA-Z])\`|(?:${SENTENCE_START.source})[!-~]|${INDENTED.source}[^\\n]`,
  "g",
);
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
  /** Where the markup begins. */
  start: number | undefined;

  constructor(toolNames: readonly string[]) {
    this.#toolNames = toolNames;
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

  #scan(mode: keyof StreamPattern): void {
    this.#suspicious = false;
    for (;;) {
      const next = matchAt(this.#quotationEnd?.[mode] ?? WORTH_A_LOOK, this.#text, this.#at);
      this.#at = next?.index ?? this.#text.length;
      if (next === null) return;
      if (this.#quotationEnd === undefined) {
        if (!this.#look(mode)) return;
      } else {
        if (this.#mayGoOn(next, mode)) return;
        // The last character of a closer is the one that shows it to be complete, and may itself begin something.
        this.#at += next[0].length - 1;
        this.#quotationEnd = undefined;
      }
    }
  }

  #mayGoOn(match: RegExpExecArray, mode: keyof StreamPattern): boolean {
    return mode === "begun" && match.index + match[0].length === this.#text.length;
  }

  /** Returns whether to scan on. */
  #look(mode: keyof StreamPattern): boolean {
    if (this.#isAt(INDENTED)) {
      this.#quotationEnd = LINE_END;
      return true;
    }
    const call = matchAt(MARKED_START[mode], this.#text, this.#at) ?? this.#plainCall(mode);
    if (call !== null) {
      if (this.#mayGoOn(call, mode)) this.#suspicious = true;
      else this.start = this.#offset + this.#at;
      return false;
    }
    const opening = matchAt((this.#isAt(LINE_START) ? LINE_QUOTATION : QUOTATION)[mode], this.#text, this.#at);
    if (opening !== null && this.#mayGoOn(opening, mode)) return false;
    if (opening !== null) this.#quotationEnd = endOfQuotation(opening);
    // A fence's closer begins with a line break, which an empty fence shares with its opener.
    this.#at += opening?.[0].trimEnd().length ?? 1;
    return true;
  }

  #plainCall(mode: keyof StreamPattern): RegExpExecArray | null {
    const call = this.#isAt(SENTENCE_START) ? matchAt(PLAIN_START[mode], this.#text, this.#at) : null;
    const name = call?.groups?.name;
    if (call === null || name === undefined) return call;
    const unfinished = this.#mayGoOn(call, mode) && call[0].endsWith(name);
    return this.#toolNames.some((offered) => (unfinished ? offered.startsWith(name) : offered === name)) ? call : null;
  }
}
