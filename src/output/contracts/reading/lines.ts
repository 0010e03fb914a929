import { isDelimiterRow } from "./table.ts";

export interface Line {
  start: number;
  /** Before any spaces at its end. */
  end: number;
  /** Where the next line starts. */
  next: number;
  text: string;
}

export interface Form {
  kind: "blank" | "fence" | "rule" | "heading" | "row" | "item" | "text";
  indent: number;
  /** Where its words begin, past any marker. */
  column: number;
  /** A heading's. */
  level?: number;
  fence?: { mark: string; language: string };
}

const LINE_BREAK = /[\n\r\u2028]/g;
const INDENT = /^[ \t\u3000\ufeff>]*/;
const HASHES = /^(#{1,6})(?:[ \t]+|(?=[^\0-~]))/;
const MARKER = /^(?:[-*+] +(?:\[[ xX]\] )?|[•·●▪◦－] *|\d{1,3}(?:[.)] +|[、．](?!\d)))/;
const FENCE = /^(`{3,32}|~{3,32})[ \t]?([\w+-]{0,32})[^`]*$/;
const RULE = /^(?:[-*_=] ?){3,200}$/;
const UNDERLINE = /^(?:={3,}|-{3,})$/;
const BOLD_HEADING = /^(?:\*\*[^*:：]{1,80}\*\*|【[^】]{1,30}】|[一二三四五六七八九十]{1,3}、[^:：，。]{1,20})$/;
/** Of a line that is a heading only by its looks. */
export const BOLD_LEVEL = 7;

export function lineAt(text: string, start: number): Line {
  LINE_BREAK.lastIndex = start;
  const stop = LINE_BREAK.test(text) ? LINE_BREAK.lastIndex - 1 : text.length;
  const line = text.slice(start, stop).trimEnd();
  return { start, end: start + line.length, next: stop + (text.startsWith("\r\n", stop) ? 2 : 1), text: line };
}

export function formOf(text: string, line: Line, beginsParagraph: boolean): Form {
  const indent = INDENT.exec(line.text)?.[0].length ?? 0;
  const content = line.text.slice(indent);
  const form = (kind: Form["kind"], marks = ""): Form => ({ kind, indent, column: indent + marks.length });
  if (content === "") return form("blank");
  const [, mark, language = ""] = FENCE.exec(content) ?? [];
  if (mark) return { ...form("fence"), fence: { mark, language } };
  if (RULE.test(content)) return form("rule");
  const [marks, hashes] = HASHES.exec(content) ?? [];
  if (hashes) return { ...form("heading", marks), level: hashes.length };
  const marker = MARKER.exec(content)?.[0];
  if (marker) return form("item", marker);
  if (BOLD_HEADING.test(content)) return { ...form("heading"), level: BOLD_LEVEL };
  if (/^[|｜].*[|｜]/.test(content)) return form("row");
  const following = (): string => lineAt(text, line.next).text;
  if (content.includes("|") && isDelimiterRow(following())) return form("row");
  const below = text[line.next];
  if (beginsParagraph && (below === "=" || below === "-") && UNDERLINE.test(following()) && !/[:：]/.test(content)) {
    return { ...form("heading"), level: below === "=" ? 1 : 2 };
  }
  return form("text");
}
