import type { Path } from "./path.ts";
import { nodeAt, parseTree } from "./syntax.ts";
import { isComment, type Node, type Span, tokenize } from "./tree.ts";

// These edits cut and paste text, so every other byte stays, and `removeAt` undoes `insertAt` exactly.

export function sourceAt(text: string, path: Path): string {
  const { start, end } = existing(text, path);
  return text.slice(start, end);
}

export function replaceSourceAt(text: string, path: Path, source: string): string {
  return splice(text, existing(text, path), source);
}

export function replaceAt(text: string, path: Path, value: unknown): string {
  const node = existing(text, path);
  return splice(text, node, render(text, value, indentOfLine(text, node.start)));
}

/** The new member goes first, where it needs no comma added to a line of the user's. */
export function insertAt(text: string, path: Path, value: unknown): string {
  const parent = existing(text, path.slice(0, -1));
  const step = path.at(-1);
  const member = (indent?: string): string =>
    typeof step === "string"
      ? `${renderKey(text, step)}: ${render(text, value, indent)}`
      : render(text, value, undefined);
  const inside = parent.start + 1;
  const first = parent.children?.[0];
  const newline = newlineOf(text);

  if (!first) {
    const outer = indentOfLine(text, parent.start);
    const indent = outer + indentUnit(text);
    const isBare = parent.end - parent.start === 2;
    return splice(text, point(inside), newline + indent + member(indent) + (isBare ? newline + outer : ""));
  }
  const restOfLine = /^[ \t]*(\/\/.*)?\r?\n/.exec(text.slice(inside, startOf(first)));
  if (!restOfLine) return splice(text, point(startOf(first)), `${member()}, `);
  const indent = indentOfLine(text, startOf(first));
  return splice(text, point(inside + restOfLine[0].length), `${indent}${member(indent)},${newline}`);
}

export function removeAt(text: string, path: Path): string {
  const node = existing(text, path);
  const start = startOf(node);
  const parent = existing(text, path.slice(0, -1));
  const siblings = parent.children ?? [];
  const withoutComma = node.comma ? splice(text, node.comma, "") : text;
  const previous = siblings[siblings.indexOf(node) - 1];
  const gap = text.slice(previous?.end ?? parent.start + 1, start);
  const lineBefore = /\r?\n[ \t]*$/.exec(gap)?.[0] ?? "";
  const after = withoutComma.slice(node.end);
  const span =
    /^\r?\n/.test(after) || !node.comma
      ? { start: start - lineBefore.length, end: node.end }
      : { start, end: node.end + (after.startsWith(" ") ? 1 : 0) };
  // A line comment above must keep its line end, or it would swallow what follows.
  const wouldJoinComment = !/^\r?\n/.test(after) && tokenize(gap).some(isComment);
  const removed = splice(withoutComma, wouldJoinComment ? { ...span, start } : span, "");
  // Strict JSON must not be left with a trailing comma.
  const danglingComma = node.comma ? undefined : previous?.comma;
  return danglingComma ? splice(removed, danglingComma, "") : removed;
}

export function existing(text: string, path: Path): Node {
  const node = nodeAt(text, path);
  if (!node) throw new Error(`${JSON.stringify(path)} is not in the file`);
  return node;
}

/** Without an indent the value stays on one line. */
function render(text: string, value: unknown, indent: string | undefined): string {
  if (Array.isArray(value)) return `[${value.map((element) => render(text, element, undefined)).join(", ")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const inner = indent === undefined ? undefined : indent + indentUnit(text);
  const members = Object.entries(value).map(([key, child]) => `${renderKey(text, key)}: ${render(text, child, inner)}`);
  if (members.length === 0) return "{}";
  if (inner === undefined) return `{ ${members.join(", ")} }`;
  const newline = newlineOf(text);
  return `{${members.map((member) => newline + inner + member).join(",")}${newline}${indent}}`;
}

export function renderKey(text: string, key: string): string {
  const usesBareKeys = parseTree(text).children?.some((child) => child.key?.text === child.key?.name);
  return usesBareKeys && /^[a-z_]\w*$/i.test(key) ? key : JSON.stringify(key);
}

const point = (offset: number): Span => ({ start: offset, end: offset });
export const startOf = (node: Node): number => node.key?.start ?? node.start;
export const newlineOf = (text: string): string => (text.includes("\r\n") ? "\r\n" : "\n");
const indentUnit = (text: string): string => /^([ \t]+)["'\w$]/m.exec(text)?.[1] ?? "  ";

export function indentOfLine(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";
}

export function splice(text: string, { start, end }: Span, replacement: string): string {
  return text.slice(0, start) + replacement + text.slice(end);
}
