import { buildTree, type Node, type Span } from "./tree.ts";

const BLOCK = 512;

/**
 * The tree of `text`, from that of the text `before` it: only the smallest object or list around the change is read
 * again. Setup makes a few edits for each model, so reading the whole file each time would take minutes on a large one.
 */
export function reparse(tree: Node, before: string, text: string): Node | undefined {
  const most = Math.min(before.length, text.length);
  const start = commonLength(most, (from, to) => before.slice(from, to) === text.slice(from, to));
  const fromEnd = (whole: string, from: number, to: number): string =>
    whole.slice(whole.length - to, whole.length - from);
  const end =
    before.length - commonLength(most - start, (from, to) => fromEnd(before, from, to) === fromEnd(text, from, to));
  const growth = text.length - before.length;

  function patch(node: Node): Node | undefined {
    const { children, key, comma } = node;
    if (!children || start <= node.start || end >= node.end) return undefined;
    const place = children.findIndex((child) => child.end > end);
    const inner = children[place] && patch(children[place]);
    const patched = inner
      ? children.map((child, index) => (index < place ? child : index === place ? inner : moved(child, growth)))
      : childrenAt(text, node.start, node.end + growth);
    return (
      patched && { start: node.start, end: node.end + growth, children: patched, key, comma: shifted(comma, growth) }
    );
  }

  return patch(tree);
}

/** Nothing if the span is no longer one value, as when the change added a sibling that begins the same way. */
function childrenAt(text: string, start: number, end: number): Node[] | undefined {
  try {
    const node = buildTree(text.slice(start, end), start);
    return node.end === end ? node.children : undefined;
  } catch {
    return undefined;
  }
}

function commonLength(most: number, isEqual: (from: number, to: number) => boolean): number {
  let length = 0;
  for (const step of [BLOCK, 1]) {
    while (length + step <= most && isEqual(length, length + step)) length += step;
  }
  return length;
}

function moved({ start, end, key, comma, children }: Node, by: number): Node {
  const inner = children?.map((child) => moved(child, by));
  return { start: start + by, end: end + by, children: inner, key: shifted(key, by), comma: shifted(comma, by) };
}

function shifted<Part extends Span>(part: Part | undefined, by: number): Part | undefined {
  return part && { ...part, start: part.start + by, end: part.end + by };
}
