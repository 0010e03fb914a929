import type { Path } from "./path.ts";
import { existing, indentOfLine, newlineOf, removeAt, renderKey, splice, startOf } from "./splice.ts";
import type { Node } from "./tree.ts";

/** A value as it was written, with the comments that belong to it. */
export interface Cutting {
  source: string;
  indent: string;
  comments: string[];
}

/** Takes a member out of force, and leaves its text where it stood. */
export function commentOutAt(text: string, path: Path): string {
  const node = existing(text, path);
  const siblings = existing(text, path.slice(0, -1)).children ?? [];
  const start = startOf(node);
  const end = node.comma?.start === node.end ? node.comma.end : node.end;
  const source = text.slice(start, end);
  const indent = indentOfLine(text, start);
  const endsLine = /^[ \t]*(\/\/.*)?\r?\n/.test(text.slice(end));
  const asLines = `// ${source.replace(/(\r?\n|[\r\u2028\u2029])([ \t]*)/g, (_, lineEnd, own) => `${lineEnd}${indent}// ${own.slice(indent.length)}`)}`;
  const comment = endsLine ? asLines : source.includes("*/") ? asLines + newlineOf(text) + indent : `/* ${source} */`;

  const withoutComma = node.comma && end === node.end ? splice(text, node.comma, "") : text;
  const commented = splice(withoutComma, { start, end }, comment);
  const danglingComma = node.comma ? undefined : siblings[siblings.indexOf(node) - 1]?.comma;
  return danglingComma ? splice(commented, danglingComma, "") : commented;
}

export function renameAt(text: string, path: Path, name: string): string {
  const key = existing(text, path).key as NonNullable<Node["key"]>;
  const quote = /^["']/.exec(key.text)?.[0];
  return splice(text, key, quote && /^[\w.$-]+$/.test(name) ? quote + name + quote : renderKey(text, name));
}

export function cutAt(text: string, path: Path): { text: string; cutting: Cutting } {
  const node = existing(text, path);
  const start = startOf(node);
  const indent = indentOfLine(text, start);
  const lineStart = start - indent.length;
  const end = node.comma?.end ?? node.end;
  const ownsLines = text[lineStart - 1] === "\n" && text.slice(lineStart, start) === indent;
  const siblings = existing(text, path.slice(0, -1)).children ?? [];
  const gap = text.slice(
    siblings[siblings.indexOf(node) - 1]?.end ?? existing(text, path.slice(0, -1)).start,
    lineStart,
  );
  const above = (ownsLines && !gap.includes("*/") && /(?<=\n)([ \t]*\/\/.*\r?\n)+$/.exec(gap)?.[0]) || "";
  const behind = (ownsLines && /^[ \t]*\/\/.*/.exec(text.slice(end))?.[0]) || "";
  const bare = splice(
    splice(text, { start: end, end: end + behind.length }, ""),
    { start: lineStart - above.length, end: lineStart },
    "",
  );
  const comments = (above + behind).match(/\/\/.*/g) ?? [];
  return { text: removeAt(bare, path), cutting: { source: text.slice(node.start, node.end), indent, comments } };
}

/** Replaces the value at `path`. */
export function pasteAt(text: string, path: Path, { source, indent, comments }: Cutting): string {
  const node = existing(text, path);
  const start = startOf(node);
  const newIndent = indentOfLine(text, start);
  // After a backslash a string goes on, and its spaces are part of it.
  const shifted = source.replace(new RegExp(`(?<!\\\\\\r?)\\n${indent}`, "g"), `\n${newIndent}`);
  const above = comments.map((comment) => comment + newlineOf(text) + newIndent).join("");
  return splice(splice(text, node, shifted), { start, end: start }, above);
}
