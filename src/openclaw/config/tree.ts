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

const COMMENT_STRING_OR_ESCAPE =
  /\/\/.*|\/\*[\s\S]*?\*\/|"[^"\\]*(?:\\[\s\S][^"\\]*)*"|'[^'\\]*(?:\\[\s\S][^'\\]*)*'|\\u/g;

/** Of the same length. The lexer refuses U+2028 in a string and `\u` in a bare key, which JSON5 allows. */
function tamed(text: string): string {
  return text.replace(COMMENT_STRING_OR_ESCAPE, (part) =>
    part === "\\u" ? "_u" : part.startsWith("/") ? part : `"${"_".repeat(part.length - 2)}"`,
  );
}

/** Everything but white space. The text must be valid JSON5. */
export function tokenize(text: string, offset = 0): Token[] {
  const tokens: Token[] = [];
  let start = offset;
  for (const { value } of JsonLexer.tokenize(tamed(text))) {
    const end = start + value.length;
    if (value.trim() !== "") tokens.push({ text: text.slice(start - offset, end - offset), start, end });
    start = end;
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
