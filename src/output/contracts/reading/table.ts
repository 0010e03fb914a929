import { isNumeric, type Label, type LabelReader } from "./labels.ts";
import type { Span } from "./node.ts";

export interface Cell extends Span {
  label: Label;
  at: number;
  /** Under a column's title, not beside a label. */
  isInColumn: boolean;
}

export interface Row extends Span {
  cells: Cell[];
  /** One of the table's items: not its header, its total or a label with a value. */
  isRecord: boolean;
}

const VALUE_TITLE = /^(?:value|amount|details?|content|choice|result|值|数值|取值|金额|内容|详情|选型|结果)$/;
const TOTAL =
  /^(?:(?:sub|grand)?total(?:s|amount|cost|price|due|revenue|expenses)?|sum|(?:[合总小共]计|总额|总价)(?:金额)?|总金额|总费用)$/;

export function isTotal({ keys }: Label): boolean {
  return keys.some((key) => TOTAL.test(key));
}

export function isDelimiterRow(line: string): boolean {
  return line.includes("|") && line.includes("-") && /^[\s|:>-]+$/.test(line);
}

/** A table is read both ways: each cell under its column's title, and each row under its first cell. */
export function readTable(text: string, lines: Span[], read: LabelReader): Row[] {
  const written = ({ start, end }: Span): string => text.slice(start, end);
  const labelOf = (cell: Span | undefined): Label => read(cell ? written(cell) : "");
  const hasHeader = lines[1] !== undefined && isDelimiterRow(written(lines[1]));
  const rows = lines
    .filter((line) => !isDelimiterRow(written(line)))
    .map((line) => ({ line, spans: cellsOf(text, line) }));
  const top = rows[0]?.spans ?? [];
  const titles = top.map(labelOf);
  const valueColumn = titles.findIndex(({ keys }, at) => at > 0 && keys.some((key) => VALUE_TITLE.test(key)));
  const isLabelled = labelOf(rows[1]?.spans[0]).isKnown;
  // Markdown demands a header, so models put the first label and its value there.
  const isTopAPair =
    titles[0]?.isKnown && !titles[1]?.isKnown && valueColumn < 0 && top[1] !== undefined
      ? isLabelled || rows.length === 1 || isNumeric(written(top[1]))
      : !hasHeader && valueColumn < 0 && !titles[1]?.isKnown;

  return rows.slice(isTopAPair ? 0 : 1).map(({ line, spans }) => {
    const filled = spans.filter(({ start, end }) => end > start);
    const isNumbered = spans.length > 2 && filled[0] !== undefined && /^\d+$/.test(written(filled[0]));
    const name = filled[isNumbered ? 1 : 0];
    const column = name ? spans.indexOf(name) : 0;
    const label = labelOf(name);
    const isSum = isTotal(label);
    const titled = !isTopAPair && valueColumn > column ? spans[valueColumn] : undefined;
    const last = isSum && filled.at(-1) !== name ? filled.at(-1) : undefined;
    const value = (titled && titled.end > titled.start ? titled : last) ?? titled ?? spans[column + 1];
    const unit = label.unit ?? (value && titles[spans.indexOf(value)]?.unit);
    const cells: Cell[] = value ? [{ ...value, label: { ...label, unit }, at: line.start, isInColumn: false }] : [];
    for (const [at, span] of spans.entries()) {
      const title = titles[at];
      const before = isTopAPair && at >= 3 && at % 2 === 1 ? labelOf(spans[at - 1]) : undefined;
      if (before?.isKnown) cells.push({ ...span, label: before, at: span.start, isInColumn: false });
      else if (title && !isTopAPair && !isSum && !(isLabelled && at === 0)) {
        cells.push({ start: span.start, end: span.end, label: title, at: span.start, isInColumn: true });
      }
    }
    return { start: line.start, end: line.end, cells, isRecord: !isTopAPair && !isSum };
  });
}

function cellsOf(text: string, line: Span): Span[] {
  const pieces = text.slice(line.start, line.end).split(/(?<!\\)[|｜]/);
  let from = line.start;
  const cells = pieces.map((piece) => {
    const start = from + piece.length - piece.trimStart().length;
    from += piece.length + 1;
    return { start, end: start + piece.trim().length };
  });
  return cells.slice(pieces[0]?.trim() ? 0 : 1, pieces.at(-1)?.trim() ? undefined : -1);
}
