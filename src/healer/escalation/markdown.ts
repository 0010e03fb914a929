import { stripVTControlCharacters } from "node:util";
import { oneLine } from "../../journal/one-line.ts";

// Backslashes would not stop every viewer from linking an address, and would spoil a path in a plain editor.
// So whatever is not an ordinary word goes into a code span, where Markdown and HTML mean nothing.

/** Runs of text between spaces and Chinese punctuation, which keep two spans from touching. */
const CHUNK = /(?:`[^`]+`|[^\s，。：；、（）“”「」！？])+/gu;
const ORDINARY = /^\(?["']?(?:[\p{L}\p{M}\p{N}'-]*|`[^`]+`)["']?\)?[.,:;?!]?$/u;

/** For the middle of a line. The text's own simple code spans stay. */
export function inline(text: string): string {
  return oneLine(stripVTControlCharacters(text))
    .trim()
    .replace(CHUNK, (chunk) => (ORDINARY.test(chunk) ? chunk : code(chunk)));
}

export function code(text: string): string {
  const line = oneLine(text);
  const ticks = ticksFor(line, 1);
  const space = ticks.length > 1 ? " " : "";
  return ticks + space + line + space + ticks;
}

export function block(text: string, kind = "text"): string {
  const lines = stripVTControlCharacters(text).trimEnd().split(/\r?\n/);
  const body = lines.map((line) => oneLine(line, 2000)).join("\n");
  const fence = ticksFor(body, 3);
  return `${fence}${kind}\n${body}\n${fence}`;
}

function ticksFor(text: string, least: number): string {
  const runs: string[] = text.match(/`+/g) ?? [];
  return "`".repeat(runs.reduce((count, run) => Math.max(count, run.length + 1), least));
}
