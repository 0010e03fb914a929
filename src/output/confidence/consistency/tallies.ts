import { findJson } from "../../lenient-json.ts";

export interface Entry {
  label: string;
  written: string;
}

/** A column of figures, with its totals among them. */
export interface Tally {
  heading: string;
  entries: Entry[];
  /** In a list, the last line may be the total of something else. */
  isTable: boolean;
}

type IsTotal = (label: string) => boolean;

const BULLET = /^\s*(?:[-*+•]\s|\d{1,3}[.)]\s|\d{1,3}、)/;
/** `Label: 12`, `Label – 12` or `Label 12 元`. */
const LABELLED = /^(.{1,80}?)(?:\s*[:：]\s*|\s+[-–—]\s+|\s+|(?<=\p{Script=Han}))([-(]?[^\s\d\p{L}]?\d[^:：]{0,30})$/u;
const AMOUNT = /^(?:amount|cost|subtotal|line_?total|total|金额|费用)$/i;
const DEEPEST = 8;

/** The tables, lists and JSON objects of a text that state a total. */
export function talliesIn(text: string, isTotal: IsTotal): Tally[] {
  const lines = text.split("\n").map((line) => line.replace(/\*\*|__|`/g, "").trimEnd());
  const json = findJson(text);
  const inJson = json && "value" in json ? jsonTallies(json.value, isTotal, 0) : [];
  const tallies = [...blocksOf(lines, isTotal).flatMap((block) => talliesOf(block, isTotal)), ...inJson];
  return tallies.filter(({ entries }) => entries.some(({ label }) => isTotal(label)));
}

/** Runs of table rows, of list items or of labelled lines, each with the total that follows it. */
function blocksOf(lines: string[], isTotal: IsTotal): string[][] {
  const blocks: string[][] = [];
  let [kind, isAfterGap] = ["", false];
  for (const line of lines) {
    if (/^[\s:|=-]*$/.test(line)) {
      isAfterGap ||= line === "";
      continue;
    }
    const entry = entryOf(line);
    const own = line.trimStart().startsWith("|") ? "row" : BULLET.test(line) ? "item" : entry ? "label" : "";
    const closes = kind !== "" && entry !== undefined && isTotal(entry.label);
    if (closes || (own === kind && !isAfterGap)) blocks.at(-1)?.push(line);
    else blocks.push([line]);
    [kind, isAfterGap] = [own, false];
  }
  return blocks.filter(({ length }) => length > 2);
}

function entryOf(line: string): Entry | undefined {
  const text = line
    .replace(BULLET, "")
    .trim()
    .replace(/[.。;；,，]$/, "");
  const [, label, written] = /^([^:：]{1,80})[:：]\s*(.{1,40})$/.exec(text) ?? LABELLED.exec(text) ?? [];
  return label && written && /\d/.test(written) ? { label: label.trim(), written } : undefined;
}

function talliesOf(block: string[], isTotal: IsTotal): Tally[] {
  const rows = block.filter((line) => line.trimStart().startsWith("|"));
  const entries = block.slice(rows.length).map(entryOf);
  if (!entries.every((entry) => entry !== undefined)) return [];
  if (rows.length === 0) {
    const depths = new Set(block.filter((line) => BULLET.test(line)).map((line) => line.search(/\S/)));
    return depths.size > 1 ? [] : [{ heading: "", entries, isTable: false }];
  }
  const [headings = [], ...body] = rows.map((row) =>
    row
      .trim()
      .replace(/^\||\|$/g, "")
      .split("|")
      .map((cell) => cell.trim()),
  );
  const hasQuantity = headings.some((heading) => /qty|quantity|数量/i.test(heading));
  const labels = body.map((cells) => cells.find(isTotal) ?? cells.find((cell) => /\p{L}/u.test(cell)) ?? "");
  const columns = headings.map((heading, column): Tally => {
    const cells = body.map((row, index) => ({ label: labels[index] ?? "", written: row[column] ?? "" }));
    return { heading, entries: cells.filter(({ written }) => !/^[-–—/]?$/.test(written)), isTable: true };
  });
  const addable = columns.filter(({ heading }) => !(hasQuantity && /^(?:price|cost|价格)/i.test(heading)));
  // A total under a table can only be matched to its column if there is one column of figures.
  const [only, other] = columns.slice(1).filter((column) => column.entries.every(({ written }) => /\d/.test(written)));
  const below = only && !other && entries.length > 0 ? [{ ...only, entries: [...only.entries, ...entries] }] : [];
  return below.length > 0 && !labels.some(isTotal) ? below : addable;
}

/** An object that holds a total, one list of items with amounts, and no other figure that the total might include. */
function jsonTallies(value: unknown, isTotal: IsTotal, depth: number): Tally[] {
  if (typeof value !== "object" || value === null || depth > DEEPEST) return [];
  const inner = Object.values(value).flatMap((one) => jsonTallies(one, isTotal, depth + 1));
  const members = Object.entries(value).map(([key, one]) => ({
    label: key.replace(/_|(?<=[a-z])(?=[A-Z])/g, " "),
    one,
  }));
  const [list, ...otherLists] = members.filter(({ one }) => Array.isArray(one));
  const figures = members.filter(({ label, one }) => !/\b(?:id|no|number|year)\b/i.test(label) && isFigure(one));
  const total =
    figures.find(({ label }) => /^sub ?total/i.test(label)) ?? (figures.length === 1 ? figures[0] : undefined);
  if (!list || otherLists.length > 0 || !total || !isTotal(total.label)) return inner;
  const items = (list.one as unknown[]).map(
    (item) => Object.entries(item ?? {}).find(([key]) => AMOUNT.test(key))?.[1],
  );
  const isMultiplied = Object.keys(list.one[0] ?? {}).some((key) => /qty|quantity|数量/i.test(key));
  const isCount =
    /^total$/i.test(total.label) &&
    Number.isInteger(total.one) &&
    members.some(({ label }) => /page|next|more/i.test(label));
  if (isMultiplied || isCount || total.one === items.length || !items.every(isFigure)) return inner;
  const entries = [...items.map((one) => ({ label: "", one })), total].map(({ label, one }) => ({
    label,
    written: String(one),
  }));
  return [...inner, { heading: "", entries, isTable: true }];
}

function isFigure(value: unknown): boolean {
  return typeof value === "number" || (typeof value === "string" && /^\W?[\d,.]+ ?[%元]?$/.test(value));
}
