import { anyOf, type StreamPattern, streamPattern } from "./patterns.ts";

/** Code spans, fences and tags whose content is only shown. */
const IN_A_LINE =
  /(?<fence>`{3,32})[^`\n]{0,64}\n|(?<span>`{1,32})|<(?<tag>code|pre|blockquote|think|thinking)[ >]|<!--/;
/** Block quotes, indented code and lines of a JSON answer last to the end of the line. */
const AT_LINE_START = /(?<fence>~{3,32})|(?<line>>|[{[]{1,2} ?"|"\w{1,64}":)/;

export const QUOTATION_LEADS = [...'`<~>{["'];
export const QUOTATION = streamPattern(IN_A_LINE);
export const LINE_QUOTATION = streamPattern(anyOf([IN_A_LINE, AT_LINE_START]));
export const LINE_END = streamPattern(/\n/, "g");

const ends = new Map<string, StreamPattern>();

/** What ends the quotation that `opening` began. */
export function endOfQuotation(opening: RegExpExecArray): StreamPattern {
  const { fence, span, tag, line } = opening.groups ?? {};
  if (line) return LINE_END;
  const key = fence ? `\n${fence}` : (span ?? tag ?? "");
  const known = ends.get(key);
  if (known) return known;
  let source = tag ? `</${tag}>` : "-->";
  if (fence) source = `(?:\\n[ \\t]{0,16}|[}\\]>])${fence}${fence[0]}{0,32}[ \\t\\r]{0,16}\\n`;
  // A stray backtick must not quote more than its paragraph.
  if (span) source = `[^\`]${span}[^\`]|\\n\\r?\\n`;
  const end = streamPattern(new RegExp(source), "g");
  ends.set(key, end);
  return end;
}
