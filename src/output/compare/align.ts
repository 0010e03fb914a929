import { diffArrays } from "diff";

/** Beyond this many changed lines, finding the best alignment takes too long. */
const MOST_EDITS = 300;

/** Lines that stand level with each other. */
export interface Block {
  left: string[];
  right: string[];
  differs: boolean;
}

export function align(left: string[], right: string[]): Block[] {
  const changes = diffArrays(left, right, { maxEditLength: MOST_EDITS });
  if (!changes) return zip(left, right).map(([one, other]) => blockOf(one, other));
  return changes.flatMap(({ added, removed, value }, index) => {
    const next = changes[index + 1];
    if (removed) return { left: value, right: next?.added ? next.value : [], differs: true };
    if (added) return changes[index - 1]?.removed ? [] : { left: [], right: value, differs: true };
    return { left: value, right: value, differs: false };
  });
}

export function zip<Cell>(left: Cell[], right: Cell[]): (Cell | undefined)[][] {
  return Array.from({ length: Math.max(left.length, right.length) }, (_, index) => [left[index], right[index]]);
}

function blockOf(left: string | undefined, right: string | undefined): Block {
  return { left: left === undefined ? [] : [left], right: right === undefined ? [] : [right], differs: left !== right };
}
