import stringWidth from "string-width";
import { oneLine } from "../journal/one-line.ts";
import { align, zip } from "../output/compare/align.ts";

const graphemes = new Intl.Segmenter();

export interface Column {
  heading: string[];
  lines: string[];
}

interface Row {
  cells: (string | undefined)[];
  differs: boolean;
}

/** Two texts with their common lines level. A line that differs is marked `!`. No line is wider than `width`. */
export function sideBySide(left: Column, right: Column, width: number): string[] {
  const cellWidth = Math.floor((width - "!  | ".length) / 2);
  const draw = ({ cells, differs }: Row): string[] => {
    const [a = [], b = []] = cells.map((cell) => wrap(oneLine(cell ?? ""), cellWidth));
    return zip(a, b).map(([one = "", other = ""]) =>
      `${differs ? "!" : " "} ${one}${" ".repeat(cellWidth - stringWidth(one))} | ${other}`.trimEnd(),
    );
  };
  const rule = "-".repeat(cellWidth);
  const headings = zip(left.heading, right.heading).concat([[rule, rule]]);
  const rows = align(left.lines, right.lines).flatMap((block) => pair(block.left, block.right));
  return [...headings.map((cells) => ({ cells, differs: false })), ...rows].flatMap(draw);
}

function pair(left: string[], right: string[]): Row[] {
  return zip(left, right).map((cells) => ({ cells, differs: cells[0] !== cells[1] }));
}

/** Breaks between words where it can, so that a number stays whole. */
function wrap(line: string, width: number): string[] {
  const lines = [""];
  let used = 0;
  for (const word of line.match(/[!-~]+|[^!-~]{1,200}/gu) ?? []) {
    const isWhole = /^[!-~]/.test(word) && word.length <= width;
    for (const unit of isWhole ? [word] : Array.from(graphemes.segment(word), ({ segment }) => segment)) {
      const needed = stringWidth(unit);
      if (used + needed > width) {
        lines.push("");
        used = 0;
        if (unit === " ") continue;
      }
      lines[lines.length - 1] += unit;
      used += needed;
    }
  }
  return lines;
}
