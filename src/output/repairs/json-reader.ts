import { isDeepStrictEqual } from "node:util";
import { isObject, type JsonObject } from "../../protocols/json.ts";
import { matchAt, skip } from "../../system/match-at.ts";

/** A number that a double would not write back as it stood. `JSON.stringify` writes its digits. */
export interface RawNumber {
  rawJSON: string;
}

const exactJson = JSON as JSON & { rawJSON(text: string): RawNumber; isRawJSON(value: unknown): value is RawNumber };
export const isRawNumber: (value: unknown) => value is RawNumber = exactJson.isRawJSON;

export function isRecord(value: unknown): value is JsonObject {
  return isObject(value) && !isRawNumber(value);
}

const MAX_DEPTH = 200;
/** Some models write a line break between two values as its escape. */
const SPACE = /\s+|\\[nrt]|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/y;
const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?(?![\w.])/y;
const WORD = /[\p{L}_$][\p{L}\p{N}_$-]{0,127}/uy;
const COLON = /=>|[:：=]/y;
/** Before a key, a comma may be missing. */
const COMMA = /[,，]|(?<=\s)(?="[\w-]{1,64}" ?:|--\w)/y;
/** MiniMax writes `--city "Oslo"`. */
const DASHES = /--/y;
/** Where a closing bracket is missing: the text ends, or markup or an outer bracket follows. */
const STOP = /$|[<`\]]|\[[/A-Z]/y;
const LITERALS = new Map<string, unknown>(
  Object.entries({ true: true, false: false, null: null, True: true, False: false, None: null }),
);

const OPENING_QUOTE = /"""|'''|["'“]|<\|"\|?>|<escape>/y;
/** Gemma's tokens quote their text as it stands. */
const VERBATIM_QUOTE = /^</;
const ESCAPE = /\\(?:u[\da-fA-F]{4}|[\s\S])/g;
const ESCAPED: Record<string, string> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", "\\": "\\", "/": "/" };

/**
 * Reads JSON as models write it, with the liberties of JavaScript and Python that leave one reading. jsonrepair is no
 * use here: it guesses, and completes what was cut. The methods return `undefined` where they cannot read on.
 */
export class JsonReader {
  readonly #text: string;
  at: number;
  /** The objects and arrays that lack their closing bracket, or hold one that does. */
  readonly unclosed = new Set<unknown>();

  constructor(text: string, at = 0) {
    this.#text = text;
    this.at = at;
  }

  /** The next value, if nothing of it is missing. */
  wholeValue(): unknown {
    const value = this.value();
    return this.unclosed.has(value) ? undefined : value;
  }

  value(depth = 0): unknown {
    if (depth > MAX_DEPTH) return undefined;
    if (this.#takes("{")) return this.#object(depth);
    if (this.#takes("[")) return this.#array(depth);
    const quote = this.#take(OPENING_QUOTE);
    if (quote !== undefined) return this.#string(quote);
    const digits = this.#take(NUMBER);
    if (digits === undefined) return LITERALS.get(this.#take(WORD) ?? "");
    return String(Number(digits)) === digits ? Number(digits) : exactJson.rawJSON(digits);
  }

  /** `(city="Oslo")` or `({"city": "Oslo"})`. */
  keywordArguments(): unknown {
    if (!this.#takes("(")) return undefined;
    this.#skipSpace();
    if (this.#text[this.at] !== "{") return this.#members(")", 0);
    const value = this.value();
    return this.#takes(")") ? value : undefined;
  }

  #skipSpace(): void {
    for (let from = -1; from !== this.at; this.at = skip(SPACE, this.#text, from)) from = this.at;
  }

  #takes(character: string): boolean {
    this.#skipSpace();
    if (this.#text[this.at] !== character) return false;
    this.at++;
    return true;
  }

  #take(sticky: RegExp): string | undefined {
    const token = matchAt(sticky, this.#text, this.at)?.[0];
    this.at += token?.length ?? 0;
    return token;
  }

  #object(depth: number): unknown {
    this.#skipSpace();
    if (this.#text[this.at] !== "{") return this.#members("}", depth);
    // Doubled braces, copied from a prompt's template.
    const inner = this.value(depth + 1);
    return this.#takes("}") ? inner : undefined;
  }

  #members(closer: string, depth: number): JsonObject | undefined {
    const members = new Map<string, unknown>();
    const closed = this.#list(closer, () => {
      const isOption = this.#take(DASHES) !== undefined;
      const quote = this.#take(OPENING_QUOTE);
      const key = quote === undefined ? this.#take(WORD) : this.#string(quote);
      this.#skipSpace();
      if (key === undefined || (this.#take(COLON) === undefined && !isOption)) return undefined;
      const value = this.value(depth + 1);
      if (members.has(key) && !isDeepStrictEqual(members.get(key), value)) return undefined;
      members.set(key, value);
      return value;
    });
    return this.#finish(Object.fromEntries(members), closed);
  }

  #array(depth: number): unknown[] | undefined {
    const items: unknown[] = [];
    const closed = this.#list("]", () => {
      items.push(this.value(depth + 1));
      return items.at(-1);
    });
    return this.#finish(items, closed);
  }

  /** Returns whether the list and all in it were closed. */
  #list(closer: string, readItem: () => unknown): boolean | undefined {
    let closed = true;
    while (!this.#takes(closer)) {
      const item = readItem();
      if (item === undefined) return undefined;
      closed &&= !this.unclosed.has(item);
      if (this.#takes(closer)) break;
      if (this.#take(COMMA) === undefined) return matchAt(STOP, this.#text, this.at) ? false : undefined;
    }
    return closed;
  }

  #finish<T>(container: T, closed: boolean | undefined): T | undefined {
    if (closed === false) this.unclosed.add(container);
    return closed === undefined ? undefined : container;
  }

  #string(quote: string): string | undefined {
    const text = this.#text;
    const closer = quote === "“" ? "”" : quote;
    const verbatim = VERBATIM_QUOTE.test(quote);
    const start = this.at;
    let end = text.indexOf(closer, start);
    while (end >= 0 && !verbatim && isEscaped(text, end)) end = text.indexOf(closer, end + 1);
    this.at = end < 0 ? text.length : end + closer.length;
    if (end < 0) return undefined;
    return verbatim ? text.slice(start, end) : unescaped(text.slice(start, end));
  }
}

export function isEscaped(text: string, at: number): boolean {
  let first = at;
  while (text[first - 1] === "\\") first--;
  return (at - first) % 2 === 1;
}

/** The backslash of `\d+` is meant as it stands. In `C:\Users\new` that leaves `\n` with two readings. */
function unescaped(written: string): string | undefined {
  let escapes = false;
  let stands = false;
  const text = written.replace(ESCAPE, (sequence) => {
    const rest = sequence.slice(1);
    if (rest === '"' || rest === "'") return rest;
    const meant = rest.length > 1 ? String.fromCharCode(Number.parseInt(rest.slice(1), 16)) : ESCAPED[rest];
    stands ||= meant === undefined;
    // JavaScript and Python read these as escapes, though JSON does not.
    escapes ||= meant !== undefined || "x0\n".includes(rest);
    return meant ?? sequence;
  });
  return escapes && stands ? undefined : text;
}

/** The value that is all of the text. */
export function readWholeJson(text: string): unknown {
  const reader = new JsonReader(text);
  const value = reader.wholeValue();
  return text.slice(reader.at).trim() === "" ? value : undefined;
}
