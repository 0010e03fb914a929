import { randomUUID } from "node:crypto";
import { isObject, parseJson } from "../../protocols/json.ts";
import type { Reply } from "../../protocols/reply.ts";
import { readRunNote, saveRunNote } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import type { Output } from "../contracts/binding.ts";

/** A person's message in a session. With no `origin` it is web chat, which shows the transcript. */
export interface ChatWhence {
  is: "chat";
  /** Names the gateway. */
  stateDir: string;
  agentId: string;
  sessionKey: string;
  origin?: { channel: string; chatId: string };
  route?: { channel: string; to: string; accountId?: string; threadId?: string | number };
}

export interface JobWhence {
  is: "job";
  stateDir: string;
  occurrence: string;
  /** Its definition, sealed. */
  job: string;
  /** Its answer is sent somewhere. */
  delivers: boolean;
}

/** Where a run came from, which only the plugin can tell. */
export type Whence = ChatWhence | JobWhence;

/** A tool call, with a gap between each two parts of its arguments for the output. */
export interface CallFrame {
  name: string;
  parts: string[];
  /** The output stands there as a JSON string. */
  isQuoted: boolean;
}

/** All that it takes to bring an accepted output back to its work. */
export interface WayBack {
  /** Absent for a heartbeat, a subagent, or a run that the plugin did not describe. */
  from?: Whence | { is: "client" };
  /** For a tool call, one for each candidate: null if its arguments have no place for the output. */
  frames?: (CallFrame | null)[];
}

export type Route = "repeat" | "chat_answer" | "chat_call" | "job_answer" | "job_call";

export function saveWhence(store: Store, runId: string, whence: Whence): Promise<void> {
  return saveRunNote(store, `whence:${runId}`, whence);
}

export function readWhence(store: Store, runId: string): Promise<Whence | undefined> {
  return readRunNote(store, `whence:${runId}`);
}

export function frameOf(output: Output | undefined): CallFrame | null {
  const gap = randomUUID();
  const call = output?.replacedBy(gap).calls.find(({ argumentsText }) => argumentsText.includes(gap));
  if (!call) return null;
  const isQuoted = call.argumentsText.includes(`"${gap}"`);
  return { name: call.name, parts: call.argumentsText.split(isQuoted ? `"${gap}"` : gap), isQuoted };
}

export function framed({ parts, isQuoted }: CallFrame, text: string): string {
  return parts.join(isQuoted ? JSON.stringify(text) : text);
}

/** What the model is to have said, with `text` as candidate `number`. Absent if that makes no sound call. */
export function replyWith({ frames }: WayBack, number: number, text: string): Reply | undefined {
  if (!frames) return { text, calls: [] };
  const frame = frames[number - 1];
  if (!frame || !(frame.isQuoted || parseJson(text) !== undefined)) return undefined;
  const argumentsText = framed(frame, text);
  return isObject(parseJson(argumentsText))
    ? { text: "", calls: [{ id: "", name: frame.name, argumentsText }] }
    : undefined;
}

export function routeOf({ from, frames }: WayBack): Route | undefined {
  if (!from || (from.is === "job" && !frames && !from.delivers)) return undefined;
  return from.is === "client" ? "repeat" : `${from.is}_${frames ? "call" : "answer"}`;
}
