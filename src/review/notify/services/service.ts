import type { Words } from "../../../journal/causes.ts";
import type { Headers } from "../../../protocols/errors/wait.ts";
import type { Message } from "../message.ts";

export interface Request {
  url: string;
  body: string;
  headers?: Record<string, string>;
  /** Within the service's limits. */
  fits: boolean;
}

export interface Answer {
  status: number;
  headers: Headers;
  body: string;
}

export interface Failure {
  /** `passing` mends itself. `settings` needs the owner. `content` may pass with less of the model's text. */
  cause: "passing" | "settings" | "content";
  /** What went wrong, and what to do. */
  words: Words;
  /** The service's own code and words. */
  said?: string;
  waitMs?: number;
}

export interface Service<Channel> {
  /** Equal for all who write to the same place. */
  destination(channel: Channel): string;
  request(channel: Channel, message: Message, now: number): Request;
  /** Nothing if the message was taken. */
  failureOf(answer: Answer): Failure | undefined;
}

export const THROTTLED: Failure = {
  cause: "passing",
  words: { en: "The service is getting too many messages. Wait a minute.", zh: "发送过于频繁，已被服务限流，请稍候。" },
};

export const REFUSED: Failure = {
  cause: "content",
  words: {
    en: "The service refused the message. Check that the URL is for this `type`.",
    zh: "服务拒收了这条消息，请确认地址与 `type` 相符。",
  },
};

export function toMend(en: string, zh: string): Failure {
  return { cause: "settings", words: { en, zh } };
}

const BROKEN: Failure = {
  cause: "passing",
  words: { en: "The service has a fault of its own. Try again later.", zh: "服务自身出现故障，请稍后再试。" },
};
const MOVED = toMend(
  "The URL redirects, and no redirect is followed. Give the final URL.",
  "该地址返回了重定向，而 clawmend 不跟随重定向。请填写最终地址。",
);
const FORBIDDEN = toMend(
  "The receiver did not let the message in. Check the URL and the secret, and this machine's clock.",
  "接收方拒绝了请求。请检查地址、密钥和本机时间。",
);
const UNKNOWN_ADDRESS = toMend(
  "The service does not answer at this URL. Copy the URL again, and check `type`.",
  "该地址不是此服务的有效地址。请重新复制地址，并检查 `type`。",
);

/** For an answer that is not in the service's own form, as a proxy's or a web site's is. */
export function byStatus(status: number): Failure {
  if (status === 429) return THROTTLED;
  if (status >= 500 || status === 408 || status === 409 || status === 425) return BROKEN;
  if (status >= 300 && status < 400) return MOVED;
  if (status === 401 || status === 403 || status === 407) return FORBIDDEN;
  return status === 400 || status === 413 || status === 422 ? REFUSED : UNKNOWN_ADDRESS;
}

export function escapeHtml(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}
