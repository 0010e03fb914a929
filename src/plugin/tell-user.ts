import { readJournal } from "../journal/read.ts";
import type { Store } from "../store/store.ts";
import { explain } from "./explanation.ts";
import type { AgentEvent, Runtime, SentMessage } from "./host.ts";
import { readRun } from "./notes.ts";

// The cause follows OpenClaw's error and does not replace it. Merely registering a hook that could replace it turns
// off Telegram's previews (`message_sending`, `reply_payload_sending`) or web chat's recovery after a restart
// (`reply_dispatch`, `before_message_write`).

const MOST_EVENTS = 2000;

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

export async function explainRun(store: Store, runId: string): Promise<string | undefined> {
  const note = await readRun(store, runId);
  // A heartbeat shares the user's session, and would repeat the notice all through an outage.
  if (!note?.traceId || note.trigger === "heartbeat") return undefined;
  return explain(await readJournal(store, { run: note.traceId, limit: MOST_EVENTS }), note.language);
}

/** Web chat shows the transcript. A mirrored message is not sent to the model, and leaves the session failed. */
export async function tellTranscript(runtime: Runtime, { runId, ...session }: FailedRun, text: string): Promise<void> {
  const { appendAssistantMirrorMessageByIdentity } = await import("openclaw/plugin-sdk/session-transcript-runtime");
  const message = { ...session, config: runtime.config.current(), idempotencyKey: `clawmend:${runId}`, text };
  const { ok, reason } = await appendAssistantMirrorMessageByIdentity(message);
  if (!ok) throw new Error(reason);
}

export async function tellChannel(runtime: Runtime, run: FailedRun, chat: SentMessage, text: string): Promise<void> {
  const { sendDurableMessageBatch } = await import("openclaw/plugin-sdk/channel-outbound");
  const { agentId, sessionKey } = run;
  const route = runtime.agent.session.getSessionEntry({ agentId, sessionKey })?.delivery?.context;
  const threadId = route?.to === chat.to ? route.threadId : undefined;
  const cfg = runtime.config.current();
  const { status } = await sendDurableMessageBatch({ ...chat, cfg, threadId, payloads: [{ text, isError: true }] });
  if (status === "failed") throw new Error(`${chat.channel} did not take the message`);
}
