import type { OfferedTool } from "../../protocols/request.ts";
import { matchAt, skip } from "../../system/match-at.ts";
import { LeakedCallScanner } from "../leaked-call-scanner.ts";
import { CALL_END, INVENTED_RESULT, PARAMETERS, WRAPPER_LEADS, WRAPPER_TAG } from "../markup-dialects.ts";
import { type Markup, readMarkup } from "./call-markup.ts";
import { FENCED_START } from "./call-starts.ts";
import type { WrittenCall } from "./envelope.ts";
import { anyOf, pattern } from "./patterns.ts";
import { PROSE_CHARS, stanceOf } from "./surrounding-prose.ts";
import { toolNamed } from "./tool-name.ts";

export type Leak =
  | { calls: WrittenCall[]; prose: string }
  /** `mayBeText`: the reply may also be an answer that only looks like a call. */
  | { hint: string; mayBeText: boolean };

export interface LeakSetting {
  /** The output limit ended the reply. */
  limited: boolean;
  /** The caller asked for JSON or for a call to look at, so what has no marks of a call is the answer. */
  wantsData?: boolean;
}

const SPACE = /\s*/y;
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
  empty: "Your reply has the tags of a tool call, with nothing between them.",
  invented: "Your reply has a tool call written as text, followed by a result that no tool gave.",
  unclear:
    "Your reply has what may be a tool call written as text. If you only meant to show it, put it in a code fence.",
};

/** The calls that a text holds, and the text without them. */
export function findLeak(text: string, tools: readonly OfferedTool[], setting: LeakSetting): Leak | undefined {
  const { limited, wantsData } = setting;
  const fenced = wantsData ? undefined : fencedCalls(text, tools, limited);
  if (fenced) return fenced;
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
    if (!markup.marked && wantsData) continue;
    if (!markup.marked && !markup.flaw && !markup.calls.some(({ name }) => toolNamed(name, tools))) continue;

    const after = markup.flaw && markup.flaw !== "empty" ? undefined : text.slice(read, read + PROSE_CHARS);
    const stance = stanceOf(before, after);
    // One example makes the next likelier to be another.
    if (stance === "shows" || (hasShown && stance !== "acts")) {
      hasShown = true;
      continue;
    }
    const isUnclear = stance === "unclear" || (stance === "unsaid" && !markup.marked);
    const flaw = isUnclear ? "unclear" : flawOf(markup, text, limited);
    if (flaw !== undefined)
      return { hint: HINTS[flaw], mayBeText: isUnclear || (flaw === "empty" && stance !== "alone") };
    calls = calls.concat(markup.calls);
    prose.push(text.slice(taken, start));
    taken = read;
  }
  if (calls.length === 0) return undefined;
  prose.push(text.slice(taken));
  if (prose.slice(1).some((part) => STRAY_CLOSER.test(part))) return { hint: HINTS.broken, mayBeText: false };
  return { calls, prose: joined(prose) };
}

/** A fence is a quotation, unless the reply is nothing but fences around calls in JSON. */
function fencedCalls(text: string, tools: readonly OfferedTool[], limited: boolean): Leak | undefined {
  let calls: WrittenCall[] = [];
  let runs = 0;
  for (let at = skip(SPACE, text, 0); at < text.length; ) {
    if (++runs > MAX_RUNS || !WRAPPER_LEADS.some((lead) => text.startsWith(lead, at))) return undefined;
    const start = matchAt(FENCED_START.whole, text, at);
    const name = start?.groups?.name;
    if (start === null || (name !== undefined && !toolNamed(name, tools))) return undefined;
    const tag = start.groups?.tag;
    const closer = tag ? `</${tag}>` : "```";
    const markup = readMarkup(text, skip(WRAPPER_TAG, text, at), tools);
    const isCut = markup.flaw === "cut" || (markup.open && limited);
    if (isCut && name !== undefined && !text.includes(closer, at + 3)) return { hint: HINTS.cut, mayBeText: false };
    if (isCut || markup.flaw || !markup.calls.every((call) => toolNamed(call.name, tools))) return undefined;
    calls = calls.concat(markup.calls);
    at = skip(SPACE, text, markup.end);
    if (tag && text.startsWith(closer, at)) at = skip(SPACE, text, at + closer.length);
  }
  return calls.length > 0 ? { calls, prose: "" } : undefined;
}

function nextStart(text: string, from: number, names: readonly string[]): number | undefined {
  const scanner = new LeakedCallScanner(names, { readsFence: false });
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
