import { isObject, type JsonObject, parseJson } from "./json.ts";
import { Shortcut } from "./shortcut.ts";

/** One message, tool or other value, and where it stands in its request. */
interface Part {
  start: number;
  end: number;
  value: unknown;
}

interface Parsed {
  bytes: Buffer;
  /** By field: its value, or each value of its list. */
  parts: Map<string, Part[]>;
}

/** A smaller request takes less time to parse than to take apart. */
const SMALLEST_KEPT = 4096;
const codeOf = (character: string): number => character.charCodeAt(0);
const QUOTE = codeOf('"');
const BACKSLASH = codeOf("\\");
const COMMA = codeOf(",");
const COLON = codeOf(":");
const OPEN_LIST = codeOf("[");
const CLOSE_LIST = codeOf("]");
const OPEN_OBJECT = codeOf("{");
const CLOSE_OBJECT = codeOf("}");
const SPACES: ReadonlySet<unknown> = new Set(Buffer.from(" \t\r\n"));
const AFTER_VALUE: ReadonlySet<unknown> = new Set([COMMA, CLOSE_LIST, CLOSE_OBJECT]);

/**
 * Weak, so that no conversation stays in memory for its sake. A reference for each request would keep them all until
 * the next full collection.
 */
let memory = new WeakRef<{ last?: Parsed }>({});
const shortcut = new Shortcut();

/**
 * Gives what `JSON.parse` would, if that is an object. An agent sends its tools and its history again with every turn,
 * so a part that has the same bytes as in the last request is not parsed again. Requests thus share their values,
 * and nothing may change them.
 */
export function parseRequest(bytes: Buffer): JsonObject | undefined {
  if (bytes.length < SMALLEST_KEPT || !shortcut.isWorthTrying()) {
    const json = parseJson(bytes.toString());
    return isObject(json) ? json : undefined;
  }
  const kept = memory.deref() ?? {};
  if (!kept.last) memory = new WeakRef(kept);
  const splitter = new Splitter(bytes, kept.last);
  try {
    const json = splitter.object();
    kept.last = { bytes, parts: splitter.parts };
    if (splitter.reusedBytes > bytes.length / 2) shortcut.worked();
    else shortcut.missed();
    return json;
  } catch {
    return undefined;
  }
}

/** Reads the outer object and its lists, and leaves all within them to `JSON.parse`. Throws where it would. */
class Splitter {
  readonly parts: Parsed["parts"] = new Map();
  readonly #bytes: Buffer;
  readonly #earlier: Parsed | undefined;
  #at = 0;
  reusedBytes = 0;

  constructor(bytes: Buffer, earlier: Parsed | undefined) {
    this.#bytes = bytes;
    this.#earlier = earlier;
  }

  object(): JsonObject {
    this.#expect(OPEN_OBJECT);
    const members = this.#listUntil(CLOSE_OBJECT, () => this.#member());
    if (this.#peek() !== undefined) throw new SyntaxError("More follows the object");
    return Object.fromEntries(members);
  }

  #member(): [string, unknown] {
    const field = this.#part().value;
    if (typeof field !== "string") throw new SyntaxError("A field has no name");
    this.#expect(COLON);
    const known = this.#earlier?.parts.get(field);
    const isList = this.#takes(OPEN_LIST);
    const parts = isList
      ? this.#listUntil(CLOSE_LIST, (index) => this.#part(known?.[index]))
      : [this.#part(known?.[0])];
    this.parts.set(field, parts);
    return [field, isList ? parts.map((part) => part.value) : parts[0]?.value];
  }

  #listUntil<Item>(closer: number, read: (index: number) => Item): Item[] {
    const items: Item[] = [];
    if (this.#takes(closer)) return items;
    do items.push(read(items.length));
    while (this.#takes(COMMA));
    this.#expect(closer);
    return items;
  }

  #part(known?: Part): Part {
    const [bytes, start] = [this.#bytes, this.#at];
    if (known) {
      const end = start + known.end - known.start;
      if (
        AFTER_VALUE.has(bytes[end]) &&
        this.#earlier?.bytes.compare(bytes, start, end, known.start, known.end) === 0
      ) {
        this.#at = end;
        this.reusedBytes += end - start;
        return { start, end, value: known.value };
      }
    }
    const end = endOfValue(bytes, start);
    this.#at = end;
    return { start, end, value: JSON.parse(bytes.toString("utf8", start, end)) };
  }

  #peek(): number | undefined {
    while (SPACES.has(this.#bytes[this.#at])) this.#at++;
    return this.#bytes[this.#at];
  }

  #takes(byte: number): boolean {
    if (this.#peek() !== byte) return false;
    this.#at++;
    return true;
  }

  #expect(byte: number): void {
    if (!this.#takes(byte)) throw new SyntaxError(`Expected ${String.fromCharCode(byte)}`);
  }
}

/** The place of the punctuation that follows a value. */
function endOfValue(bytes: Buffer, start: number): number {
  let depth = 0;
  for (let at = start; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) at = endOfString(bytes, at);
    else if (byte === OPEN_OBJECT || byte === OPEN_LIST) depth++;
    else if (
      byte === CLOSE_OBJECT || byte === CLOSE_LIST ? depth-- === 0 : depth === 0 && (byte === COMMA || byte === COLON)
    )
      return at;
  }
  return bytes.length;
}

function endOfString(bytes: Buffer, opening: number): number {
  for (let at = bytes.indexOf(QUOTE, opening + 1); at >= 0; at = bytes.indexOf(QUOTE, at + 1)) {
    let backslashes = 0;
    while (bytes[at - 1 - backslashes] === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return bytes.length;
}
