import type { Chat, HostConfig, SentMessage, SessionEntry } from "./host.ts";

/** Where a run's message came from. */
export interface Origin {
  channel: string;
  chatId: string;
}

/** OpenClaw names one chat `11`, `telegram:11` or `telegram:11:topic:5`, depending on the path. */
function sameChat(one: string, other: string): boolean {
  return `:${one}:`.includes(`:${other}:`) || `:${other}:`.includes(`:${one}:`);
}

/** A finished preview is reported without its session. */
export function isReplyTo(origin: Origin, sessionKey: string, sent: SentMessage): boolean {
  if (sent.channel !== origin.channel) return false;
  return sent.sessionKey === undefined ? sameChat(sent.to, origin.chatId) : sent.sessionKey === sessionKey;
}

/** `reply` is OpenClaw's own report of the failure, if one was seen. Where it may stay silent, so do we. */
export function chatToTell(
  origin: Origin,
  reply: SentMessage | undefined,
  session: SessionEntry | undefined,
  config: HostConfig,
): Chat | undefined {
  const route = routeTo(origin, session);
  const alwaysAnswered = session?.chatType === "direct" && !mayBeMuted(session, config);
  const chat = reply ? (route ?? reply) : alwaysAnswered ? route : undefined;
  return chat && addressOf(chat);
}

/** A session that several chats share remembers only the last, which may be someone else's. */
export function routeTo(origin: Origin, session: SessionEntry | undefined): Chat | undefined {
  const last = session?.delivery?.context;
  return last?.channel === origin.channel && last.to && sameChat(last.to, origin.chatId) ? addressOf(last) : undefined;
}

export function mayBeMuted(session: SessionEntry | undefined, config: HostConfig): boolean {
  return session?.sendPolicy === "deny" || Boolean(config.session?.sendPolicy);
}

function addressOf({ channel, to, accountId, threadId }: Chat): Chat {
  return { channel, to, accountId, threadId };
}
