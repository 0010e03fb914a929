// Changes one setting in YAML's text. Printing the document anew would restyle every line, and drop some comments.
import { Document, isCollection, isMap, isNode, isScalar, isSeq, Lexer, type Node, stringify } from "yaml";

/** A value, and where its key or its dash stands. */
interface Entry {
  node: Node | null;
  start: number;
  isInBrackets: boolean;
}

interface Splice {
  start: number;
  end: number;
  text: string;
}

/**
 * `document` is `text` parsed, with lines that end in LF or CRLF. A `value` of null takes the setting away,
 * and the sections that it leaves empty.
 * Nothing, if the path leads through a plain value or past the end of a list.
 */
export function spliceFor(text: string, document: Document, path: string[], value: unknown): Splice | undefined {
  const entries = entriesAlong(text, document, path);
  const entry = entries.at(-1) as Entry;
  const { node } = entry;
  const rest = path.slice(entries.length - 1);
  const hasRoom = isSeq(node) ? rest[0] === String(node.items.length) : isMap(node) || node?.toJS(document) == null;
  if (rest.length > 0 && !hasRoom) return undefined;
  if (rest.length > 0 && value === null) return { start: 0, end: 0, text: "" };
  if (rest.length === 0 && value !== null) return replaced(text, entry, value);
  if (rest.length === 0 && path.length > 1 && holdsOnlyOne(entries.at(-2))) {
    return spliceFor(text, document, path.slice(0, -1), null);
  }
  if (rest.length === 0 && !entry.isInBrackets) return removed(text, entry);

  const isBlock = isCollection(node) ? !node.flow : isEmpty(node) && !entry.isInBrackets;
  if (isBlock) return added(text, entry, rest, value);
  // Within brackets, the innermost collection is written again.
  const depth = entries.length - (rest.length === 0 ? 2 : 1);
  const holder = entries[depth] as Entry;
  const inner = new Document(holder.node?.toJS(document) ?? {});
  if (value === null) inner.deleteIn(path.slice(depth));
  else inner.setIn(path.slice(depth), value);
  return replaced(text, holder, inner.toJS());
}

/** The whole document, and then as much of the path as is written. */
function entriesAlong(text: string, { contents }: Document, path: string[]): Entry[] {
  const entries: Entry[] = [{ node: contents, start: -1, isInBrackets: false }];
  let parent = contents;
  for (const name of path) {
    const pair = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === name)
      : undefined;
    const node = isSeq(parent) ? parent.get(name, true) : pair?.value;
    if (!isNode(node) || !isCollection(parent)) break;
    const start = pair ? rangeOf(pair.key as Node)[0] : text.lastIndexOf("-", rangeOf(node)[0] - 1);
    entries.push({ node, start, isInBrackets: parent.flow === true });
    parent = node;
  }
  return entries;
}

/** Such a section goes with its last setting, unless an alias may name it. */
function holdsOnlyOne(entry: Entry | undefined): boolean {
  return isCollection(entry?.node) && entry.node.items.length === 1 && !entry.node.anchor;
}

function replaced(text: string, { node }: Entry, value: unknown): Splice {
  const [start, end] = spanOf(text, node);
  // A list's dashes may stand as far left as its key, where no other value can.
  const before = isSeq(node) && !node.flow ? "  " : isEmpty(node) && text[start - 1] !== " " ? " " : "";
  const comments = commentsIn(text.slice(start, end)).map((comment) => `\n${indentAt(text, start)}${comment}`);
  return { start, end, text: `${before}${inline(value)}${comments.join("")}${text[end] === "#" ? " " : ""}` };
}

function removed(text: string, { node, start }: Entry): Splice {
  const indent = indentAt(text, start);
  const end = lineEnd(text, spanOf(text, node)[1]);
  const comments = commentsIn(text.slice(start, end));
  const lineStart = start - indent.length;
  if (comments.length > 0 || text.slice(lineStart, start).trim()) {
    return { start, end, text: comments.join(`\n${indent}`) };
  }
  return { start: lineStart, end: text.indexOf("\n", end) + 1 || end, text: "" };
}

function added(text: string, { node, start }: Entry, path: string[], value: unknown): Splice {
  const keys = path.map((name, depth) => (depth === 0 && isSeq(node) ? "-" : `${inline(name)}:`));
  const indent = isCollection(node) ? indentAt(text, rangeOf(node)[0]) : start < 0 ? "" : `${indentAt(text, start)}  `;
  const lines = `${keys.map((key, depth) => `${indent}${"  ".repeat(depth)}${key}`).join("\n")} ${inline(value)}`;
  const isFirst = start < 0 && !isCollection(node);
  if (isFirst && !text.trim()) return { start: 0, end: text.length, text: `${lines}\n` };
  const at = lineEnd(text, isFirst ? text.trimEnd().length : spanOf(text, node)[1]);
  return { start: at, end: at, text: `\n${lines}` };
}

/** On one line, and sound within brackets too. */
function inline(value: unknown): string {
  const json = JSON.stringify(value);
  // Without quotes, some of these would be taken for a mistyped list.
  if (/\\n|[^ -~]|[;|]| \/\//.test(json)) return json;
  const options = { collectionStyle: "flow", flowCollectionPadding: false, lineWidth: 0 } as const;
  return stringify([value], options).trim().slice(1, -1);
}

function commentsIn(yaml: string): string[] {
  return [...new Lexer().lex(yaml)].filter((token) => token[0] === "#").map((comment) => comment.trimEnd());
}

function isEmpty(node: Node | null): boolean {
  return !node || rangeOf(node)[0] === rangeOf(node)[1];
}

function rangeOf(node: Node | null): [number, number, number] {
  return node?.range ?? [0, 0, 0];
}

/** Without the line break that ends a block. */
function spanOf(text: string, node: Node | null): [number, number] {
  const [start, end] = rangeOf(node);
  return [start, start + text.slice(start, end).trimEnd().length];
}

function indentAt(text: string, at: number): string {
  return " ".repeat(at - text.slice(0, at).lastIndexOf("\n") - 1);
}

function lineEnd(text: string, at: number): number {
  return at + text.slice(at).search(/[\r\n]|$/);
}
