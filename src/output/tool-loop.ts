import { parseJson } from "../protocols/json.ts";
import type { HistoryItem } from "../protocols/protocol.ts";
import { currentTurn } from "./current-turn.ts";
import type { ToolCall } from "./tool-calls.ts";

interface Exchange {
  /** Equal for calls that count as the same. */
  call: string;
  result: string;
  failed: boolean;
  /** The tool never ran, because the call did not fit it. */
  rejected: boolean;
  waiting: boolean;
  name: string;
}

const FAILURE =
  /^\W{0,3}(?:tool error|error|failed|fatal|exception|traceback|invalid|cannot|unable)|^\{\s*"(?:error"|status": ?"(?:error|failed)"|(?:ok|success)": ?false)|exit(?:ed with)? (?:code|status):? [1-9]|no such file|not found|permission denied|ENOENT|EACCES|^.{0,20}(?:错误|失败|不存在)/i;
const REJECTION = /^(?:\[tool error\] )?(?:Validation failed for tool|Tool \S+ not found)/;
const WAITING_CALL = /\b(?:sleep|poll|wait)\b/i;
const STILL_AT_WORK =
  /\b(?:still running|pending|queued|in[ _]progress|not (?:yet|ready))\b|进行中|运行中|排队|处理中/i;
/** An error may use these words for other things: "is the daemon running?". */
const PERHAPS_AT_WORK = /\b(?:running|waiting|processing)\b|等待/i;
/** Clock times, durations and ids differ on every try without being progress. */
const NOISE = [
  /\d\d:\d\d:\d\d(?:\.\d+)?|\b\d+(?:\.\d+)? ?ms\b|\b(?:in|after|took) \d+(?:\.\d+)? ?s(?:econds)?\b|\b\d+\.\d+s\b/g,
  /\b[\da-f]{8}(?:-?[\da-f]{4,}){1,4}\b|\breq_\w+|\b0x[\da-f]{6,}|\bpid\W{1,3}\d+|\b\d+ (?=Segmentation|Killed|Aborted)/gi,
];
/** A call that works, or that waits for something, is allowed this many times the limit for a failing one. */
const SUCCESS_ALLOWANCE = 5;
const WAITING_ALLOWANCE = 20;
const TEXT_READ = 2000;

/**
 * Whether `calls` only repeat what this turn has already tried `failingLimit` times with nothing new to show.
 * Any new call or new result in between starts the count again.
 */
export function continuesToolLoop(
  history: readonly HistoryItem[],
  calls: readonly ToolCall[],
  failingLimit: number,
): boolean {
  const turn = currentTurn(history);
  if (turn.length < 2 * failingLimit || !mayLoop(turn, calls, failingLimit)) return false;
  const stale = sinceLastNews(exchangesOf(turn));
  return calls.every((call) => {
    const same = identityOf(call);
    const tries = stale.filter((earlier) => (earlier.rejected ? earlier.name === call.name : earlier.call === same));
    const last = tries.at(-1);
    // The first try was news, so it is not among the stale ones.
    return last !== undefined && tries.length + 1 >= failingLimit * allowanceOf(last, same);
  });
}

/** Most calls are new, and that shows without reading any result to its end. */
function mayLoop(turn: HistoryItem[], [first]: readonly ToolCall[], failingLimit: number): boolean {
  if (turn.some((item) => item.type === "result" && REJECTION.test(item.text))) return true;
  const same = first && identityOf(first);
  const tries = turn.filter((item) => item.type === "call" && item.name === first?.name && identityOf(item) === same);
  return tries.length >= failingLimit;
}

function allowanceOf(last: Exchange, nextCall: string): number {
  // Other arguments may be the ones that fit at last.
  if (last.rejected) return last.call === nextCall ? 1 : 2;
  if (last.waiting) return WAITING_ALLOWANCE;
  return last.failed ? 1 : SUCCESS_ALLOWANCE;
}

function sinceLastNews(exchanges: Exchange[]): Exchange[] {
  const seen = new Set<string>();
  let start = 0;
  for (const [index, { call, name, result, rejected }] of exchanges.entries()) {
    const key = `${rejected ? name : call}\n${result}`;
    if (!seen.has(key)) start = index + 1;
    seen.add(key);
  }
  return exchanges.slice(start);
}

function exchangesOf(turn: HistoryItem[]): Exchange[] {
  const open: ToolCall[] = [];
  const exchanges: Exchange[] = [];
  for (const item of turn) {
    if (item.type === "call") open.push(item);
    if (item.type !== "result") continue;
    // Without ids, results come in the order of their calls.
    const place = open.findIndex(({ id }) => id === item.id);
    const [call] = open.splice(Math.max(0, place), 1);
    if (call) exchanges.push(exchangeOf(call, item.text, item.flaggedAsError));
  }
  return exchanges;
}

function exchangeOf(call: ToolCall, text: string, flaggedAsError: boolean): Exchange {
  const ends = text.length > 2 * TEXT_READ ? text.slice(0, TEXT_READ) + text.slice(-TEXT_READ) : text;
  const rejected = REJECTION.test(ends);
  const failed = rejected || flaggedAsError || FAILURE.test(ends);
  const callWaits = WAITING_CALL.test(`${call.name} ${call.argumentsText.slice(0, TEXT_READ)}`.replaceAll("_", " "));
  const waiting = callWaits || STILL_AT_WORK.test(ends) || (!failed && PERHAPS_AT_WORK.test(ends));
  return { call: identityOf(call), name: call.name, result: gistOf(text, failed, rejected), failed, rejected, waiting };
}

function gistOf(result: string, failed: boolean, rejected: boolean): string {
  // A rejection goes on to quote the arguments.
  if (rejected) return result.split("\n\n", 1)[0] ?? "";
  return failed ? NOISE.reduce((text, noise) => text.replace(noise, ""), result) : result;
}

/** A client writes the arguments back in its own spacing, and Ollama sorts their keys. */
function identityOf({ name, argumentsText }: ToolCall): string {
  const parsed = parseJson(argumentsText || "{}");
  const entries = typeof parsed === "object" && parsed ? Object.entries(parsed) : [["", argumentsText]];
  return `${name} ${JSON.stringify(entries.sort(([a], [b]) => (a < b ? -1 : 1)))}`;
}
