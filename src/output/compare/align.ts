import { diffArrays } from "diff/lib/diff/array.js";

/** Beyond this many changed lines, finding the best alignment takes too long. */
const MOST_EDITS = 300;
const LABEL = /^[^:：]{1,80}[:：]/;

/** Lines that stand level with each other. */
export interface Block {
  left: string[];
  right: string[];
}

/** Equal lines come level, and between them lines with the same label, as a field does whose value differs. */
export function align(left: string[], right: string[]): Block[] {
  const byLabel = (block: Block): Block[] => blocksOf(block, (line) => LABEL.exec(line)?.[0] ?? line) ?? [block];
  return blocksOf({ left, right }, String)?.flatMap(byLabel) ?? zip(left, right).map(blockOf);
}

export function zip(left: string[], right: string[]): (string | undefined)[][] {
  return Array.from({ length: Math.max(left.length, right.length) }, (_, index) => [left[index], right[index]]);
}

function blocksOf({ left, right }: Block, keyOf: (line: string) => string): Block[] | undefined {
  const [restLeft, restRight] = [[...left], [...right]];
  const changes = diffArrays(left.map(keyOf), right.map(keyOf), { maxEditLength: MOST_EDITS });
  const take = (lefts: number, rights: number): Block => ({
    left: restLeft.splice(0, lefts),
    right: restRight.splice(0, rights),
  });
  return changes?.flatMap(({ added, removed, count }, index) => {
    const next = changes[index + 1];
    if (removed) return take(count, next?.added ? next.count : 0);
    if (added) return changes[index - 1]?.removed ? [] : take(0, count);
    return take(count, count);
  });
}

function blockOf([left, right]: (string | undefined)[]): Block {
  return { left: left === undefined ? [] : [left], right: right === undefined ? [] : [right] };
}
