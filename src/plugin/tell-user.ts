import { setTimeout as sleep } from "node:timers/promises";
import { readJournal } from "../journal/read.ts";
import type { Store } from "../store/store.ts";
import { chatToTell, isReplyTo, type Origin } from "./chat-to-tell.ts";
import { explain } from "./explanation.ts";
import type { AgentEvent, Runtime, SentMessage } from "./host.ts";
import { readRun } from "./notes.ts";

// The cause follows OpenClaw's error and does not replace it. Merely registering a hook that could replace it turns
// off Telegram's previews (`message_sending`, `reply_payload_sending`) or web chat's recovery after a restart
// (`reply_dispatch`, `before_message_write`).

const MOST_EVENTS = 2000;
/** Only the first part of a long message is reported as sent. */
const REST_OF_REPLY_MS = 1500;

export interface FailedRun {
  runId: string;
  agentId: string;
  sessionKey: string;
  sessionId: string;
}

/** Only when no retry or fallback is left. The `agent_end` hook cannot tell: it reports success for a failed model. */
export function asFailedRun({
  stream,
  data,
  runId,
  agentId,
  sessionKey,
  sessionId,
}: AgentEvent): FailedRun | undefined {
  const final = data.executionSettled || data.fallbackExhaustedFailure;
  if (stream !== "lifecycle" || data.phase !== "error" || !final) return undefined;
  return agentId && sessionKey && sessionId ? { runId, agentId, sessionKey, sessionId } : undefined;
}

export interface Notice {
  text: string;
  origin: Origin | undefined;
}

export async function noticeOf(store: Store, runId: string): Promise<Notice | undefined> {
  const note = await readRun(store, runId);
  // A heartbeat shares the user's session, and would repeat the notice all through an outage.
  if (!note?.traceId || note.trigger === "heartbeat") return undefined;
  const text = explain(await readJournal(store, { run: note.traceId, limit: MOST_EVENTS }), note.language);
  return text === undefined ? undefined : { text, origin: note.origin };
}

/** Web chat shows the transcript. A mirrored message is not sent to the model, and leaves the session failed. */
export async function tellTranscript(runtime: Runtime, { runId, ...session }: FailedRun, text: string): Promise<void> {
  const { appendAssistantMirrorMessageByIdentity } = await import("openclaw/plugin-sdk/session-transcript-runtime");
  const message = { ...session, config: runtime.config.current(), idempotencyKey: `clawmend:${runId}`, text };
  const { ok, reason } = await appendAssistantMirrorMessageByIdentity(message);
  if (!ok) throw new Error(reason);
}

/** `sent` yields what OpenClaw has sent since the failure, and throws when the wait for it is over. */
export async function tellChannel(
  runtime: Runtime,
  { agentId, sessionKey }: FailedRun,
  { text, origin }: Notice,
  sent: AsyncIterable<SentMessage[]>,
): Promise<void> {
  if (!origin || origin.channel === "webchat") return;
  const reply = await firstOf(sent, (message) => isReplyTo(origin, sessionKey, message)).catch(() => undefined);
  const cfg = runtime.config.current();
  const chat = chatToTell(origin, reply, runtime.agent.session.getSessionEntry({ agentId, sessionKey }), cfg);
  if (!chat) return;
  await sleep(REST_OF_REPLY_MS);
  const { sendDurableMessageBatch } = await import("openclaw/plugin-sdk/channel-outbound");
  const { status } = await sendDurableMessageBatch({ ...chat, cfg, payloads: [{ text, isError: true }] });
  if (status === "failed") throw new Error(`${chat.channel} did not take the message`);
}

async function firstOf<Item>(
  batches: AsyncIterable<Item[]>,
  matches: (item: Item) => boolean,
): Promise<Item | undefined> {
  for await (const batch of batches) {
    if (batch.some(matches)) return batch.find(matches);
  }
  return undefined;
}
