import { structuredPatch } from "diff";

interface Hunk {
  /** The lines of the base that it replaces. */
  from: number;
  to: number;
  lines: string[];
}

/** Both sides' changes to `base`, line by line. Nothing, if they touch the same line. */
export function merge(base: string, ours: string, theirs: string): string | undefined {
  const hunks = [...hunksOf(base, ours), ...hunksOf(base, theirs)].sort((a, b) => b.from - a.from);
  const lines = base.split("\n");
  for (const [at, { from, to, lines: replacement }] of hunks.entries()) {
    const later = hunks[at - 1];
    if (later && (to > later.from || from === later.from)) return undefined;
    lines.splice(from, to - from, ...replacement);
  }
  return lines.join("\n");
}

function hunksOf(base: string, changed: string): Hunk[] {
  const { hunks } = structuredPatch("", "", `${base}\n`, `${changed}\n`, "", "", { context: 0 });
  return hunks.map(({ oldStart, oldLines, lines }) => ({
    from: oldStart - 1,
    to: oldStart - 1 + oldLines,
    lines: lines.filter((line) => line.startsWith("+")).map((line) => line.slice(1)),
  }));
}
