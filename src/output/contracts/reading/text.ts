import type { Name } from "../vocabulary.ts";
import { isNumeric } from "./labels.ts";
import type { Edit, Node, Span } from "./node.ts";
import type { Item, Labelled, Outline, Part } from "./parts.ts";

interface Document extends Outline {
  text: string;
  byKey: Map<string, Labelled[]>;
}

const WRAPPED = /^(?:\*\*([^*]+)\*\*|\*([^*\n]+)\*|`([^`\n]+)`|"([^"\n]*)"|'([^'\n]*)'|“([^”\n]*)”|「([^」\n]*)」)$/d;
const LINKED = /^(?:<([^\s<>@:]+[@:][^\s<>]+)>|\[([^\s\]]+)\]\((?:mailto:)?\2\))$/d;
const FENCED = /^```[\w+-]*\r?\n([^`]*)```$/d;
/** What ends a line or a clause, and is no part of the value. The dot of `..` and of "Acme Inc." is. */
const TRAILING = /(?:<br ?\/?>| \\|[,，;；]|(?<=^\S*[\p{L}\p{N}%*`])[.。])$/u;
const NOTHING = /^(?:null|[-–—]+)$/;
const LINE_BREAK = /^[ \t]*(?:\r\n?|\n)$/;
const AMOUNT = /^(?:amount|cost|price|value|金额|费用|价格)$/;
const LONGEST_PLAIN_VALUE = 60;

class TextNode implements Node {
  readonly #document: Document;
  readonly #part: Part | Labelled;
  readonly #isInNamedList: boolean;
  #value: string | undefined;

  constructor(document: Document, part: Part | Labelled, isInNamedList = false) {
    this.#isInNamedList = isInNamedList;
    this.#document = document;
    this.#part = part;
  }

  get value(): string {
    if (this.#value !== undefined) return this.#value;
    const { start, end } = valueSpan(this.#document.text, this.#part);
    const written = this.#document.text.slice(start, end);
    const plain = written.includes("**") ? written.replace(/\*\*([^*\n/]+)\*\*/g, "$1") : written;
    const unit = this.#labelled?.label.unit;
    this.#value = NOTHING.test(plain) ? "" : unit && /\d$/.test(plain) ? `${plain} ${unit}` : plain;
    return this.#value;
  }

  get isProse(): boolean {
    return this.value.length > LONGEST_PLAIN_VALUE || (this.#labelled?.isBlock === true && !isNumeric(this.value));
  }

  get record(): number | undefined {
    return this.#labelled?.record;
  }

  get #labelled(): Labelled | undefined {
    return "label" in this.#part ? this.#part : undefined;
  }

  members({ keys }: Name): Node[] {
    const { at, to } = this.#part;
    let found: Labelled[] = [];
    for (const key of keys) {
      const all = this.#document.byKey.get(key) ?? [];
      for (let index = firstFrom(all, at); (all[index]?.at ?? to) < to; index++) {
        const part = all[index] as Labelled;
        if (part !== this.#part && !(at < 0 && part.isOwned)) found.push(part);
      }
    }
    if (found.length === 0 && this.#isInNamedList && keys.some((key) => AMOUNT.test(key))) return this.#loneFigure();
    if (found.length > 1) {
      const rank = found.reduce((least, part) => Math.min(least, part.rank), Infinity);
      found = [...new Set(found)]
        .filter((part) => part.rank === rank)
        .sort((a, b) => a.at - b.at)
        .filter((part, index, all) => !isAbove(part, all[index + 1]));
    }
    return found.map((part) => new TextNode(this.#document, part));
  }

  /** The item "Hosting: $100" has an amount, though it does not call it so. */
  #loneFigure(): Node[] {
    const { labelled, text } = this.#document;
    const first = firstFrom(labelled, this.#part.at);
    const part = firstFrom(labelled, this.#part.to) === first + 1 ? labelled[first] : undefined;
    const isFigure = part && !part.label.isKnown && isNumeric(text.slice(part.start, part.end));
    return isFigure ? [new TextNode(this.#document, part)] : [];
  }

  items(): Node[] {
    const { items } = this.#document;
    const { at, to } = this.#part;
    const found: Item[] = [];
    // Of the whole text, only the rows and list items: its headings are no list.
    for (let index = firstFrom(items, at + 1); (items[index]?.at ?? to) < to; ) {
      const item = items[index] as Item;
      const isSkipped = item.isSection && (at < 0 || found[0]?.isSection === false);
      if (!isSkipped) found.push(item);
      index = isSkipped && at < 0 ? index + 1 : Math.max(index + 1, firstFrom(items, item.to));
    }
    const parts = found.length > 0 || at < 0 ? found : listedIn(this.#document.text, this.#part);
    return parts.map((part) => new TextNode(this.#document, part, at >= 0));
  }

  listBelow(): string[] {
    const { text, items, labelled } = this.#document;
    const part = this.#labelled;
    if (!part || part.isBlock) return [];
    // Under a list item, an item that is not indented is its sibling.
    const beginsLine = part.at === 0 || /[\r\n]/.test(text.charAt(part.at - 1));
    const limit = beginsLine ? text.length : part.to;
    const below: string[] = [];
    for (let end = part.end; end < limit; ) {
      const item = items[firstFrom(items, end)];
      if (!item || item.isSection || item.at >= limit || !LINE_BREAK.test(text.slice(end, item.at))) break;
      const own = labelled[firstFrom(labelled, item.at)];
      if (own?.label.isKnown && own.at < item.to) break;
      below.push(text.slice(item.start, item.end));
      end = item.to;
    }
    return below;
  }

  editsFor(value: unknown): Edit[] {
    const { text } = this.#document;
    const span = valueSpan(text, this.#part);
    const isInLine = !this.#labelled?.isBlock;
    const isList = /^[-*+] /.test(text.slice(span.start, span.start + 2));
    const written = textOf(value, isList && !isInLine);
    const isCell = /^\s*[|｜]/.test(text.slice(span.end, span.end + 40));
    if (written === undefined || this.#labelled?.label.unit || (isCell && /[\n|]/.test(written))) return [];
    const ending = text.includes("\r\n") ? "\r\n" : "\n";
    const lines = written.replace(/\r?\n/g, ending);
    if (span.end > span.start) return [{ ...span, text: lines }];
    const isOwnLine = /[\r\n]/.test(text.charAt(span.start - 1));
    return [{ start: span.start, end: span.start, text: isOwnLine ? lines + ending : ` ${lines}` }];
  }

  editsToAdd(name: string, value: unknown): Edit[] {
    const { text } = this.#document;
    const written = textOf(value, false);
    if (this.#part.at >= 0 || written === undefined) return [];
    const end = text.trimEnd().length;
    const ending = text.includes("\r\n") ? "\r\n" : "\n";
    return [{ start: end, end, text: `${ending}${ending}${name}: ${written}` }];
  }
}

export function textNode(text: string, outline: Outline): Node {
  const byKey = new Map<string, Labelled[]>();
  for (const part of outline.labelled) {
    for (const key of part.label.keys) if (!byKey.get(key)?.push(part)) byKey.set(key, [part]);
  }
  return new TextNode({ ...outline, text, byKey }, { at: -1, start: 0, end: text.length, to: text.length + 1 });
}

/** "## Total" over "Total: 5" is one field, unless the heading has a value of its own before that line. */
function isAbove({ isBlock, start, end, to }: Labelled, next: Labelled | undefined): boolean {
  return isBlock && next !== undefined && next.at < to && (next.at < end || end <= start);
}

/** The index of the first part that begins at `at` or later. */
function firstFrom(parts: readonly Part[], at: number): number {
  let [low, high] = [0, parts.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((parts[middle] as Part).at < at) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Without the spaces, emphasis and quotes around it. */
function valueSpan(text: string, part: Part | Labelled): Span {
  let { start, end } = part;
  for (let round = 0; round < 4 && end > start; round++) {
    const written = text.slice(start, end);
    const value = written.trim();
    if (value === "") return { start, end: start };
    start += written.length - written.trimStart().length;
    end = start + value.length;
    const inner = (WRAPPED.exec(value) ?? LINKED.exec(value) ?? FENCED.exec(value))?.indices?.slice(1).find(Boolean);
    const isShort = value.length <= LONGEST_PLAIN_VALUE;
    // Under "## Total", a number on a line of its own is the value, whatever is said after it.
    const lead =
      round === 0 && "isBlock" in part && part.isBlock ? /^.{1,40}(?=\r?\n\s*\n)/.exec(value)?.[0] : undefined;
    if (lead && isNumeric(lead) && !/^\d+[.)、] ?\D/.test(lead)) end = start + lead.length;
    else if (inner) [start, end] = [start + inner[0], start + inner[1]];
    else if (value.endsWith("**") && value.indexOf("**") === value.length - 2 && !value.endsWith("/**")) end -= 2;
    else if (isShort && TRAILING.test(value)) end -= TRAILING.exec(value)?.[0].length ?? 0;
    else break;
  }
  return { start, end: Math.max(start, end) };
}

/** `a, b` and `[a, b]`. The comma of `1,250` parts nothing. */
function listedIn(text: string, part: Part): Part[] {
  let { start, end } = valueSpan(text, part);
  if (text[start] === "[" && text[end - 1] === "]") [start, end] = [start + 1, end - 1];
  const parts: Part[] = [];
  for (const piece of text.slice(start, end).split(/[;，；、\n]|,(?!\d{3}(?!\d))/)) {
    const to = start + piece.length;
    if (piece.trim()) parts.push({ at: start, start, end: to, to });
    start = to + 1;
  }
  return parts;
}

function textOf(value: unknown, isBulleted: boolean): string | undefined {
  if (typeof value !== "object") return String(value);
  if (!Array.isArray(value) || value.some((item) => typeof item === "object")) return undefined;
  return isBulleted ? value.map((item) => `- ${item}`).join("\n") : value.join(", ");
}
