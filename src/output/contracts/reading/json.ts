import { isObject } from "../../../protocols/json.ts";
import { isEscaped } from "../../repairs/json-reader.ts";
import { keyOf, type Name } from "../vocabulary.ts";
import type { Edit, Node, Span } from "./node.ts";

export interface JsonBlock extends Span {
  value: unknown;
}

type JsonPath = (string | number)[];

/** Rules and schemas recurse, and no real output comes near this. */
export const MAX_DEPTH = 200;

/** Just past the quote that closes the string at `open`, or the text's end. */
export function stringEnd(text: string, open: number): number {
  for (let at = text.indexOf('"', open + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    if (!isEscaped(text, at)) return at + 1;
  }
  return text.length;
}

/** Visits each value of valid JSON as it ends, even those that `JSON.parse` drops for a repeated key. */
export function walkJson(text: string, block: Span, visit: (path: JsonPath, start: number, end: number) => void): void {
  const path: JsonPath = [];
  const starts: number[] = [];
  let expectsKey = false;
  for (let at = block.start; at < block.end; ) {
    const start = at++;
    const character = text.charAt(start);
    if (character <= " " || character === ":") continue;
    if (character === "{" || character === "[") {
      expectsKey = character === "{";
      path.push(expectsKey ? "" : 0);
      starts.push(start);
    } else if (character === "}" || character === "]") {
      path.pop();
      visit(path, starts.pop() ?? start, at);
    } else if (character === ",") {
      const step = path[path.length - 1];
      expectsKey = typeof step === "string";
      if (typeof step === "number") path[path.length - 1] = step + 1;
    } else if (character === '"' && expectsKey) {
      at = stringEnd(text, start);
      const key = text.slice(start + 1, at - 1);
      path[path.length - 1] = key.includes("\\") ? JSON.parse(`"${key}"`) : key;
      expectsKey = false;
    } else {
      if (character === '"') at = stringEnd(text, start);
      else while (at < block.end && !",]} \n\r\t".includes(text.charAt(at))) at++;
      visit(path, start, at);
    }
  }
}

export function pathText(path: readonly (string | number)[]): string {
  return path.map((step, at) => (typeof step === "number" ? `[${step}]` : at > 0 ? `.${step}` : step)).join("");
}

interface Document {
  text: string;
  block: JsonBlock;
  /** Every object of a list has the same keys. */
  keys: Map<string, string>;
  spans?: Map<string, Span[]>;
}

class JsonNode implements Node {
  readonly value: unknown;
  readonly #document: Document;
  readonly #parent: JsonNode | undefined;
  readonly #step: string | number;

  constructor(value: unknown, document: Document, parent?: JsonNode, step: string | number = "") {
    this.value = value;
    this.#document = document;
    this.#parent = parent;
    this.#step = step;
  }

  members(name: Name): Node[] {
    const { value } = this;
    if (!isObject(value)) return [];
    let found: Node[] | undefined;
    for (const written in value) {
      if (written !== name.written && !name.keys.includes(this.#keyOf(written))) continue;
      const member = new JsonNode(value[written], this.#document, this, written);
      // A first `push` would reserve room for 17, in each row of a list.
      if (found) found.push(member);
      else found = [member];
    }
    return found ?? [];
  }

  items(): Node[] | undefined {
    const { value } = this;
    return Array.isArray(value) ? value.map((item, at) => new JsonNode(item, this.#document, this, at)) : undefined;
  }

  editsFor(value: unknown): Edit[] {
    return this.#spans().map((span) => ({ ...span, text: JSON.stringify(value) }));
  }

  editsToAdd(name: string, value: unknown): Edit[] {
    const span = this.#spans().at(-1);
    if (!span || !isObject(this.value) || Object.keys(this.value).length === 0) return [];
    const inner = this.#document.text.slice(span.start + 1, span.end - 1);
    const end = span.start + 1 + inner.trimEnd().length;
    const space = inner.slice(0, inner.length - inner.trimStart().length) || " ";
    return [{ start: end, end, text: `,${space}${JSON.stringify(name)}: ${JSON.stringify(value)}` }];
  }

  #keyOf(written: string): string {
    let key = this.#document.keys.get(written);
    // `_id` and `@type` stand beside `id` and `type`.
    if (key === undefined) {
      key = /^[_$@]/.test(written) ? written : keyOf(written);
      this.#document.keys.set(written, key);
    }
    return key;
  }

  #path(): JsonPath {
    return this.#parent ? [...this.#parent.#path(), this.#step] : [];
  }

  #spans(): Span[] {
    const document = this.#document;
    if (!document.spans) {
      const spans = new Map<string, Span[]>();
      walkJson(document.text, document.block, (path, start, end) => {
        if (path.length > MAX_DEPTH) return;
        const id = JSON.stringify(path);
        if (!spans.get(id)?.push({ start, end })) spans.set(id, [{ start, end }]);
      });
      document.spans = spans;
    }
    return document.spans.get(JSON.stringify(this.#path())) ?? [];
  }
}

export function jsonNode(text: string, block: JsonBlock): Node {
  return new JsonNode(block.value, { text, block, keys: new Map() });
}
