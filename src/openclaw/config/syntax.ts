import JSON5 from "json5";
import type { Path, Step } from "./path.ts";
import { reparse } from "./reparse.ts";
import { buildTree, type Node } from "./tree.ts";

/** One edit asks about the same text many times, and the next text differs from it in one place. */
let latest: { text: string; tree: Node } | undefined;

export function parseTree(text: string): Node {
  if (latest?.text !== text) {
    latest = { text, tree: (latest && reparse(latest.tree, latest.text, text)) ?? buildTree(text) };
  }
  return latest.tree;
}

export function nodeAt(text: string, path: Path): Node | undefined {
  return path.reduce<Node | undefined>((parent, step) => parent && childOf(text, parent, step), parseTree(text));
}

export function dataOf(text: string, node: Node | undefined): unknown {
  return node && JSON5.parse(text.slice(node.start, node.end));
}

/** Of two equal keys the last counts, as it does for OpenClaw. */
function childOf(text: string, { children }: Node, step: Step): Node | undefined {
  if (typeof step === "string") return children?.findLast(({ key }) => key?.name === step);
  if (typeof step === "number") return children?.[step];
  if ("is" in step) return children?.find((child) => dataOf(text, child) === step.is);
  return children?.find((child) => dataOf(text, childOf(text, child, "id")) === step.id);
}
