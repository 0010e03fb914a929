import { withoutControls } from "../../output/held/describe.ts";
import type { DiffLine } from "../contract.ts";

const KINDS: Record<string, DiffLine["kind"]> = { " ": "same", "+": "added", "-": "removed" };

/** A unified diff's lines, without the sign that `kind` stands for. */
export function diffLines(diff: string | undefined): DiffLine[] | undefined {
  if (!diff) return undefined;
  const lines = withoutControls(diff).trimEnd().split("\n");
  // A removed line may begin with "-- " too, but only a file's names are followed by a hunk.
  const namesFile = (at: number): boolean =>
    ["--- ", "+++ ", "@@ "].every((start, offset) => lines[at + offset]?.startsWith(start));
  return lines.flatMap((line, at): DiffLine | [] => {
    if (namesFile(at)) return [];
    if (namesFile(at - 1)) return { kind: "heading", text: line.slice(4) };
    const kind = KINDS[line.charAt(0)];
    return kind ? { kind, text: line.slice(1) } : { kind: "heading", text: line };
  });
}
