import type { Vocabulary } from "../vocabulary.ts";
import { isNumeric, type Label, type LabelReader, labelReader, type Pair, pairsIn } from "./labels.ts";
import { BOLD_LEVEL, type Form, formOf, type Line, lineAt } from "./lines.ts";
import { Nesting, type Open } from "./nesting.ts";
import type { Span } from "./node.ts";
import { type Item, type Labelled, type Outline, RANK } from "./parts.ts";
import { isTotal, readTable } from "./table.ts";

/** Bounds the memory that an output can take. */
export const MAX_PARTS = 2_000_000;

const TITLE: Label = { keys: ["title", "标题"], isKnown: false };
/** It has a colon, but too much before it for a label. */
const SENTENCE = /^\s*(?:(?:[^\s:：]+ ){2}|\p{sc=Han}{6}).*[.!?。！？]$/u;

interface Reader {
  text: string;
  vocabulary: Vocabulary;
  read: LabelReader;
  outline: Outline;
}

class TooManyParts extends Error {}

/** Finds the labels, headings, list items and table cells of Markdown or plain text, in one pass. */
export function outlineOf(text: string, vocabulary: Vocabulary): Outline | "too many parts" {
  const outline: Outline = { labelled: [], items: [] };
  try {
    new Passage({ text, vocabulary, read: labelReader(vocabulary), outline }, text.length, RANK.plain).scan(0);
    return outline;
  } catch (error) {
    if (error instanceof TooManyParts) return "too many parts";
    throw error;
  }
}

/** The whole text, or the inside of a code fence, whose headings must close nothing outside. */
class Passage {
  readonly #reader: Reader;
  readonly #limit: number;
  readonly #rank: number;
  readonly #nesting = new Nesting();
  #isInMarkdownFence = false;

  constructor(reader: Reader, limit: number, rank: number) {
    this.#reader = reader;
    this.#limit = limit;
    this.#rank = rank;
  }

  scan(from: number): void {
    const { text } = this.#reader;
    const nesting = this.#nesting;
    for (let start = from; start < this.#limit; ) {
      const line = lineAt(text, start);
      const form = formOf(text, line, nesting.isAfterBlank);
      start = form.kind === "blank" ? line.next : (this.#take(line, form) ?? line.next);
      nesting.isAfterBlank = form.kind === "blank";
    }
    nesting.closeTo(0);
  }

  /** Where to go on, if it took more than the one line. */
  #take(line: Line, form: Form): number | undefined {
    const { kind, fence, level } = form;
    if (fence && this.#rank === RANK.plain) return this.#takeFence(line, form, fence);
    if (kind === "row") return this.#takeTable(line, form);
    if (kind === "rule") this.#nesting.closeTo(Infinity);
    else if (level && !(level === BOLD_LEVEL && this.#nesting.awaitsValue()))
      return this.#takeHeading(line, form, level);
    else this.#takeWords(line, kind === "item" ? form : { ...form, kind: "text" });
    return undefined;
  }

  #takeFence(line: Line, form: Form, { mark, language }: NonNullable<Form["fence"]>): number {
    // A fence around Markdown holds the output itself.
    if (/^(?:md|markdown)$/i.test(language) || (this.#isInMarkdownFence && !language)) {
      this.#nesting.closeTo(0);
      this.#isInMarkdownFence = language !== "";
      return line.next;
    }
    this.#nesting.enter(form);
    const closes = ({ text }: Line): boolean => text.trim().startsWith(mark) && /^[`~]+$/.test(text.trim());
    let closing = lineAt(this.#reader.text, line.next);
    while (closing.start < this.#limit && !closes(closing)) closing = lineAt(this.#reader.text, closing.next);
    new Passage(this.#reader, Math.min(closing.start, this.#limit), RANK.code).scan(line.next);
    this.#nesting.last = { end: Math.min(closing.end, this.#limit), words: "" };
    return closing.next;
  }

  #takeTable(first: Line, form: Form): number {
    const { text, read } = this.#reader;
    this.#nesting.enter(form);
    const lines: Span[] = [];
    let [line, cells] = [first, 0];
    for (; line.start < this.#limit && /[|｜]/.test(line.text); line = lineAt(text, line.next)) {
      cells += line.text.split(/[|｜]/, MAX_PARTS).length;
      if (cells >= MAX_PARTS) throw new TooManyParts();
      lines.push(line);
    }
    const rows = readTable(text, lines, read);
    const isOneRecord = rows.length === 1 && rows[0]?.cells.find((cell) => cell.isInColumn)?.label.isKnown;
    for (const { start, end, cells, isRecord } of rows) {
      if (isRecord) this.#addItem({ at: start, start, end, to: end, isSection: false });
      for (const cell of cells) {
        const isMember = cell.isInColumn && !isOneRecord;
        const labelled = this.#add(cell, 0, isMember ? RANK.minor : RANK.plain, isMember ? start : undefined);
        if (!cell.isInColumn && cell.at === start) labelled.to = end;
      }
    }
    this.#nesting.last = { end: lines.at(-1)?.end ?? first.end, words: "" };
    return line.start;
  }

  #takeHeading(line: Line, { indent, column }: Form, level: number): number {
    const { text, read } = this.#reader;
    this.#nesting.closeTo(level);
    const isUnderlined = column === indent && level !== BOLD_LEVEL;
    const { end, next } = isUnderlined ? lineAt(text, line.next) : line;
    const start = line.start + column;
    const item = this.#addItem({ at: line.start, start, end, to: end, isSection: true });
    if (level === 1) this.#add({ label: TITLE, at: line.start, start, end: line.end }, 0, RANK.title);
    const label = read(line.text.slice(column));
    const pairs = label.isKnown ? [] : pairsIn(line.text, column, read).filter((pair) => !isEmpty(line, pair));
    const body = { label, at: start, start: Math.min(next, this.#limit), end };
    const labelled = this.#addPairs(line, pairs)[0] ?? this.#add(body, 0, RANK.plain);
    labelled.isBlock = pairs.length === 0;
    this.#nesting.open.push({ kind: "section", depth: level, column, labelled, item });
    this.#nesting.last = { end, words: "" };
    return next;
  }

  #takeWords(line: Line, form: Form): void {
    const { kind, indent, column } = form;
    const nesting = this.#nesting;
    const pairs = pairsIn(line.text, column, this.#reader.read);
    const [first] = pairs;
    const ownerAt = Math.max(
      0,
      pairs.findLastIndex(({ isWeak }) => !isWeak),
    );
    const owner = pairs[ownerAt];
    const isBlock = owner !== undefined && isEmpty(line, owner);
    const isSentence = owner && !isBlock && !owner.label.isKnown && nesting.awaitsValue() && SENTENCE.test(line.text);
    nesting.enter(form, !owner || isSentence ? "none" : isBlock ? "block" : "value");

    const above = nesting.open.at(-1);
    if (above?.kind === "label" && above.labelled && !owner && kind === "text") above.labelled.end = line.end;
    const record = nesting.open.findLast((block) => block.kind === "item")?.item?.at;
    if (kind === "item") {
      const item = { at: line.start, start: line.start + column, end: line.end, to: line.end, isSection: false };
      if (!(first && isTotal(first.label))) this.#addItem(item);
      nesting.open.push({ kind: "item", depth: indent, column, item });
    }
    const labelled = this.#addPairs(line, pairs, kind === "item" && pairs.length > 1 ? line.start : record)[ownerAt];
    if (labelled) {
      if (labelled.label.isKnown && !labelled.isOwned && kind === "text") nesting.endShortSection();
      labelled.isBlock = isBlock;
      if (isBlock) labelled.start = labelled.end;
      nesting.open.push({ kind: "label", depth: indent, column, labelled });
    }
    nesting.last = { end: line.end, words: line.text.slice(owner?.start ?? column).trim() };
  }

  #addPairs(line: Line, pairs: Pair[], record?: number): Labelled[] {
    return pairs.map((pair) => {
      const isJsonKey = /["']/.test(line.text.charAt(pair.start - 2));
      const isMinor = pair.isWeak && !(pair.label.isKnown && isNumeric(line.text.slice(pair.start, pair.end)));
      return this.#add(pair, line.start, isJsonKey ? RANK.code : isMinor ? RANK.minor : RANK.plain, record);
    });
  }

  #add({ label, at, start, end }: Omit<Pair, "isWeak">, offset: number, rank: number, record?: number): Labelled {
    const { outline, vocabulary } = this.#reader;
    const owns = ({ labelled }: Open): boolean =>
      labelled?.label.isKnown === true &&
      labelled.label.keys.some((parent) => label.keys.some((key) => vocabulary.nests(parent, key)));
    const labelled = {
      label,
      at: offset + at,
      start: offset + start,
      end: offset + end,
      to: offset + end,
      rank: this.#rank + rank,
      isOwned: label.isKnown && this.#nesting.open.some(owns),
      isBlock: false,
      record,
    };
    if (outline.labelled.push(labelled) > MAX_PARTS) throw new TooManyParts();
    return labelled;
  }

  #addItem(item: Item): Item {
    if (this.#reader.outline.items.push(item) > MAX_PARTS) throw new TooManyParts();
    return item;
  }
}

/** YAML's `|` and `>` only announce the value. */
function isEmpty(line: Line, { start, end }: Pair): boolean {
  return /^(?:[|>][-+]?)?$/.test(line.text.slice(start, end).trim());
}
