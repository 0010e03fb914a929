import type { SyntaxNode } from "unbash";
import type { Place } from "./place.ts";
import type { Embedding } from "./rewrite.ts";

/** Whether the shell may pass a command by: never, only in a call that then fails, or with nothing to show for it. */
export type Skip = "never" | "failing" | "unseen";

/** A point that the shell may not reach, and where a variable can be set if it does. */
export interface Gate {
  /** The start of the shell or subshell that it is in. */
  frame: Embedding;
  at: Embedding;
  /** What stands between it and the code before. */
  joint: ";" | "&&" | "||";
  code: string;
}

export interface Reach {
  skip: Skip;
  /** The last gate before it in each shell that it is inside. */
  gates: readonly Gate[];
  /** It runs if the last of them is passed. */
  isGated: boolean;
}

/** The place of code that runs only if what came before lets it. */
export function behindGate(place: Place, node: SyntaxNode, joint: Gate["joint"], skip: Skip): Place {
  const { frame, embedding, reach } = place;
  const gate = frame &&
    embedding && { frame, at: startOf(node, embedding), joint, code: place.source.slice(node.pos, node.end) };
  const gates = gate ? [...reach.gates.filter((other) => other.frame !== frame), gate] : reach.gates;
  // The rounds of a loop share a gate, so one round may pass it for another.
  const isGated = gate !== undefined && !place.isReread;
  return { ...place, reach: { skip: reach.skip === "unseen" ? "unseen" : skip, gates, isGated } };
}

/** The place inside a new shell, which can report on its gates if it runs once and its stderr shows. */
export function inNewFrame(place: Place, first: SyntaxNode | undefined): Place {
  const { embedding, stderrShows, repeats, isReread } = place;
  const frame = first && embedding && stderrShows && !repeats && !isReread ? startOf(first, embedding) : undefined;
  return { ...place, frame };
}

function startOf({ pos }: SyntaxNode, embedding: Embedding): Embedding {
  return { ...embedding, offset: embedding.offset + pos };
}
