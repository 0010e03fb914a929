import { JsonLexer } from "@croct/json5-parser";
import JSON5 from "json5";
import { type Path, selects } from "./path.ts";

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

export function parseTree(text: string): Node {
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
      children.push({ ...value, key, comma: tokens[position]?.text === "," ? take() : undefined });
    }
    return { start, end: take().end, children };
  }

  function parseKey(): Node["key"] {
    const [key] = [take(), take()];
    return { ...key, name: Object.keys(JSON5.parse(`{${key.text}:0}`))[0] as string };
  }

  return parseValue();
}

/** Of two equal keys the last counts, as it does for OpenClaw. */
export function nodeAt(text: string, path: Path): Node | undefined {
  return path.reduce<Node | undefined>((parent, step) => {
    if (typeof step === "string") return parent?.children?.findLast(({ key }) => key?.name === step);
    return parent?.children?.find(({ start, end }) => selects(step, JSON5.parse(text.slice(start, end))));
  }, parseTree(text));
}
