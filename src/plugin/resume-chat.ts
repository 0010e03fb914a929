import type { Words } from "../journal/causes.ts";
import { withoutDirectives } from "../output/held/chat.ts";
import { acceptedText, type HeldOutput } from "../output/held/held.ts";
import { advance, heldAt } from "../output/held/progress.ts";
import type { ChatWhence } from "../output/held/way-back.ts";
import { quoted } from "../review/sequel.ts";
import type { Store } from "../store/store.ts";
import { mayBeMuted, routeTo } from "./chat-to-tell.ts";
import type { Runtime } from "./host.ts";
import { tellTranscript } from "./tell-user.ts";

const FAILURES = {
  gone: { en: "Its session is gone, so nothing was sent.", zh: "其会话已不存在，因此没有发送。" },
  muted: {
    en: "A send policy of OpenClaw's may forbid messages to that chat, so nothing was sent.",
    zh: "OpenClaw 的发送策略可能禁止向该对话发消息，因此没有发送。",
  },
  lost: {
    en: "OpenClaw kept no address for that chat, so nothing was sent.",
    zh: "OpenClaw 没有保留该对话的地址，因此没有发送。",
  },
  refused: (cause: string) => ({
    en: `OpenClaw did not confirm its delivery (${quoted(cause)}), and may yet retry by itself. It is not sent twice, so check the chat.`,
    zh: `OpenClaw 未确认送达（${quoted(cause)}），之后可能自行重试。不会重复发送，请先查看该对话。`,
  }),
} satisfies Record<string, Words | ((cause: string) => Words)>;

/** Sends each accepted answer of this gateway's chats to the chat that asked, at most once. */
export async function resumeInChats(store: Store, runtime: Runtime): Promise<void> {
  for (const held of await heldAt(store, ["due"])) {
    const { from } = held.wayBack;
    if (from?.is !== "chat" || from.stateDir !== runtime.state.resolveStateDir()) continue;
    if (!(await advance(store, held.item, ["due"], "begun"))) continue;
    const failure = await send(runtime, from, held).catch((error: Error) => FAILURES.refused(error.message));
    await advance(store, held.item, ["begun"], failure ? "failed" : "done", { failure });
  }
}

async function send(runtime: Runtime, from: ChatWhence, held: HeldOutput): Promise<Words | undefined> {
  const { agentId, sessionKey, origin } = from;
  const text = withoutDirectives(acceptedText(held) as string);
  const session = runtime.agent.session.getSessionEntry({ agentId, sessionKey });
  if (!origin) {
    if (!session?.sessionId) return FAILURES.gone;
    const runId = `accepted-${held.item}-${held.progress?.at}`;
    return void (await tellTranscript(runtime, { agentId, sessionKey, sessionId: session.sessionId, runId }, text));
  }
  const cfg = runtime.config.current();
  if (mayBeMuted(session, cfg)) return FAILURES.muted;
  const chat = from.route ?? routeTo(origin, session);
  if (!chat) return FAILURES.lost;
  const { sendDurableMessageBatch } = await import("openclaw/plugin-sdk/channel-outbound");
  const { status } = await sendDurableMessageBatch({ ...chat, cfg, payloads: [{ text }] });
  return status === "sent" ? undefined : FAILURES.refused(`${chat.channel}: ${status}`);
}
