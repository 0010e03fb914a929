import { JsonLexer } from "@croct/json5-parser";
import JSON5 from "json5";
import type { Path, Step } from "./path.ts";

export interface Span {
  start: number;
  end: number;
}

export interface Token extends Span {
  text: string;
}

/** Where a value is written. `children` is set for objects and lists. */
export interface Node extends Span {
  key?: Token & { name: string };
  /** The comma after it. */
  comma?: Span;
  children?: Node[];
}

/** Everything but white space. The text must be valid JSON5. */
export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  let start = 0;
  for (const { value } of JsonLexer.tokenize(text)) {
    if (value.trim() !== "") tokens.push({ text: value, start, end: start + value.length });
    start += value.length;
  }
  return tokens;
}

export function isComment(token: Token): boolean {
  return token.text.startsWith("/");
}

/** One edit asks about the same text many times. */
let latest: { text: string; tree: Node } | undefined;

export function parseTree(text: string): Node {
  if (latest?.text !== text) latest = { text, tree: buildTree(text) };
  return latest.tree;
}

function buildTree(text: string): Node {
  const tokens = tokenize(text).filter((token) => !isComment(token));
  let position = 0;
  const take = (): Token => tokens[position++] as Token;

  function parseValue(): Node {
    const { text: opener, start, end } = take();
    if (opener !== "{" && opener !== "[") return { start, end };
    const children: Node[] = [];
    while (tokens[position]?.text !== (opener === "{" ? "}" : "]")) {
      const key = opener === "{" ? parseKey() : undefined;
      const value = parseValue();
      children.push(Object.assign(value, { key, comma: tokens[position]?.text === "," ? take() : undefined }));
    }
    return { start, end: take().end, children };
  }

  function parseKey(): Node["key"] {
    const [key] = [take(), take()];
    const isEscaped = key.text.includes("\\");
    const name = isEscaped ? Object.keys(JSON5.parse(`{${key.text}:0}`))[0] : key.text.replace(/^["']|["']$/g, "");
    return { text: key.text, start: key.start, end: key.end, name: name as string };
  }

  return parseValue();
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
  if ("is" in step) return children?.find((child) => dataOf(text, child) === step.is);
  return children?.find((child) => dataOf(text, childOf(text, child, "id")) === step.id);
}
