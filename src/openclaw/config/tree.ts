import { JsonLexer } from "@croct/json5-parser";
import JSON5 from "json5";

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
export function tokenize(text: string, offset = 0): Token[] {
  const tokens: Token[] = [];
  let start = offset;
  for (const { value } of JsonLexer.tokenize(text)) {
    if (value.trim() !== "") tokens.push({ text: value, start, end: start + value.length });
    start += value.length;
  }
  return tokens;
}

export function isComment(token: Token): boolean {
  return token.text.startsWith("/");
}

/** Reads the first value of `text`, which stands at `offset` in its file. */
export function buildTree(text: string, offset = 0): Node {
  const tokens = tokenize(text, offset).filter((token) => !isComment(token));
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
