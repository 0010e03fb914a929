import type { OfferedTool } from "../../protocols/request.ts";
import { LeakedCallScanner } from "../leaked-call-scanner.ts";
import { CALL_END, INVENTED_RESULT, PARAMETERS } from "../markup-dialects.ts";
import { type Markup, readMarkup } from "./call-markup.ts";
import type { WrittenCall } from "./envelope.ts";
import { anyOf, matchAt, pattern } from "./patterns.ts";
import { PROSE_CHARS, stanceOf } from "./surrounding-prose.ts";
import { toolNamed } from "./tool-name.ts";

export type Leak =
  | { calls: WrittenCall[]; prose: string }
  /** `mayBeText`: the reply may also be an answer that only looks like a call. */
  | { hint: string; mayBeText: boolean };

const PIECE_CHARS = 2048;
/** More runs of markup than this are not a model at work. */
const MAX_RUNS = 200;
const RESULT = pattern`\s{0,64}${INVENTED_RESULT}`;
/** In the prose after a call, this shows that the call went on beyond what was read. */
const STRAY_CLOSER = new RegExp(`(?<!\`)(?:${anyOf([CALL_END, ...PARAMETERS.map(({ closes }) => closes)]).source})`);

const HINTS = {
  cut: "Your reply has a tool call written as text, and the call ends before it is complete.",
  broken: "Your reply has a tool call written as text, and its syntax is broken.",
  nameless: "Your reply has a tool call written as text, with no clear tool name and arguments.",
  invented: "Your reply has a tool call written as text, followed by a result that no tool gave.",
  unclear:
    "Your reply has what may be a tool call written as text. If you only meant to show it, put it in a code fence.",
};

/** The calls that a text holds, and the text without them. */
export function findLeak(text: string, tools: readonly OfferedTool[], limited: boolean): Leak | undefined {
  const names = tools.map(({ name }) => name);
  let calls: WrittenCall[] = [];
  const prose: string[] = [];
  /** The end of the last run that was a call, and of the last run of any kind. */
  let taken = 0;
  let read = 0;
  let hasShown = false;
  let runs = 0;
  for (let start = nextStart(text, 0, names); start !== undefined; start = nextStart(text, read, names)) {
    if (++runs > MAX_RUNS) return calls.length > 0 ? { hint: HINTS.unclear, mayBeText: true } : undefined;
    const markup = readMarkup(text, start, tools);
    const before = text.slice(Math.max(read, start - PROSE_CHARS), start);
    read = markup.end;
    if (markup.flaw === "data" && markup.calls.length === 0) continue;
    if (!markup.marked && !markup.flaw && !markup.calls.some(({ name }) => toolNamed(name, tools))) continue;

    const after = markup.flaw ? undefined : text.slice(read, read + PROSE_CHARS);
    const stance = stanceOf(before, after);
    // One example makes the next likelier to be another.
    if (stance === "shows" || (hasShown && stance !== "acts")) {
      hasShown = true;
      continue;
    }
    const isUnclear = stance === "unclear" || (stance === "unsaid" && !markup.marked);
    const flaw = isUnclear ? "unclear" : flawOf(markup, text, limited);
    if (flaw !== undefined) return { hint: HINTS[flaw], mayBeText: isUnclear };
    calls = calls.concat(markup.calls);
    prose.push(text.slice(taken, start));
    taken = read;
  }
  if (calls.length === 0) return undefined;
  prose.push(text.slice(taken));
  if (prose.slice(1).some((part) => STRAY_CLOSER.test(part))) return { hint: HINTS.broken, mayBeText: false };
  return { calls, prose: joined(prose) };
}

function nextStart(text: string, from: number, names: readonly string[]): number | undefined {
  const scanner = new LeakedCallScanner(names);
  for (let at = from; at < text.length && !scanner.found; at += PIECE_CHARS) {
    scanner.push(text.slice(at, at + PIECE_CHARS));
  }
  scanner.end();
  return scanner.start === undefined ? undefined : from + scanner.start;
}

function flawOf({ flaw, open, end }: Markup, text: string, limited: boolean): keyof typeof HINTS | undefined {
  if (flaw !== undefined) return flaw === "data" ? "nameless" : flaw;
  if (open && limited) return "cut";
  return matchAt(RESULT, text, end) ? "invented" : undefined;
}

/** The client may have shown the first part already, so only the end of the whole is trimmed. */
function joined([first = "", ...others]: string[]): string {
  const rest = others.map((part) => part.trim()).filter((part) => !/^[.。]?$/.test(part));
  if (rest.length === 0) return first.trimEnd();
  const gap = first === "" || first.endsWith("\n\n") ? "" : first.endsWith("\n") ? "\n" : "\n\n";
  return first + gap + rest.join("\n\n");
}
