import { withoutControls } from "../held/describe.ts";
import { align } from "./align.ts";
import { LONGEST_SHOWN, linesOf } from "./layout.ts";
import { type Budget, markWords } from "./words.ts";

const MOST_COMPARED = 30_000;
const MOST_LINES = 3000;

/** With no spans it only fills a gap, where another text has a line. */
export type Line = { text: string; differs: boolean }[];

/** Lays texts out with their common lines level, and marks where each differs from `texts[base]`, and that from any. */
export function compareTexts(texts: readonly string[], base: number): Line[][] {
  const shown = texts.map(shownLines);
  const baseLines = shown[base] ?? [];
  const baseMarks = baseLines.map((line) => new Uint8Array(line.length));
  const budget: Budget = { left: MOST_COMPARED };

  /** For each line of the base, and for its start, the lines that stand there. */
  function placesOf(lines: string[]): Line[][] {
    const places: Line[][] = [[]];
    for (const { left, right } of align(baseLines, lines)) {
      const [a, b] = [left.join("\n"), right.join("\n")];
      const [ofLeft, ofRight] = a === b ? [] : markWords(a, b, budget);
      for (const [index, marks] of byLine(left, ofLeft).entries()) {
        const all = baseMarks[places.length - 1 + index] as Uint8Array;
        for (const [at, mark] of marks.entries()) if (mark) all[at] = 1;
      }
      const own = byLine(right, ofRight).map((marks, index) => spansOf(right[index] as string, marks));
      for (const index of left.keys()) places.push([own[index] ?? []]);
      places.at(-1)?.push(...own.slice(left.length));
    }
    return places;
  }

  const others = shown.map((lines, index) => (index === base ? undefined : placesOf(lines)));
  const ofBase = [[], ...baseLines.map((line, index) => [spansOf(line, baseMarks[index] as Uint8Array)])];
  const columns = others.map((places) => places ?? ofBase);
  const heights = ofBase.map((_, place) => Math.max(...columns.map((places) => places[place]?.length ?? 0)));
  const level = columns.map((places) =>
    heights.flatMap((height, place) => Array.from({ length: height }, (_, line) => places[place]?.[line] ?? [])),
  );
  const isCut = texts.map((text, index) => text.length > LONGEST_SHOWN || shown[index]?.length === MOST_LINES);
  if (!isCut.includes(true)) return level;
  // The rest is not compared, so it may hold a difference unless the texts are the same.
  const differs = texts.some((text) => text !== texts[base]);
  return level.map((lines, index) => [...lines, isCut[index] ? [{ text: "…", differs }] : []]);
}

function shownLines(text: string): string[] {
  return linesOf(text).slice(0, MOST_LINES).map(withoutControls);
}

function byLine(lines: string[], marks: Uint8Array | undefined): Uint8Array[] {
  let start = 0;
  return lines.map(({ length }) => {
    start += length + 1;
    return marks?.subarray(start - length - 1, start - 1) ?? new Uint8Array();
  });
}

function spansOf(line: string, marks: Uint8Array): Line {
  const spans: Line = [];
  let start = 0;
  do {
    const differs = marks[start] === 1;
    const next = marks.indexOf(differs ? 0 : 1, start);
    // Never between the halves of one character.
    const end = next < 0 ? line.length : next + Number((line.codePointAt(next - 1) ?? 0) > 0xffff);
    spans.push({ text: line.slice(start, end), differs });
    start = end;
  } while (start < line.length);
  return spans;
}
