import { createHmac } from "node:crypto";
import { asObject, asString, parseJson } from "../../../protocols/json.ts";
import type { Channel } from "../channel.ts";
import { blocksOf } from "../message.ts";
import { byStatus, type Failure, REFUSED, type Service, THROTTLED, toMend } from "./service.ts";

const MOST_BYTES = 20_000;
/** It names no wait, and its limits are by the second and by the minute. */
const TOO_OFTEN: Failure = { ...THROTTLED, waitMs: 10_000 };

const CODES: Record<number, Failure> = {
  11232: TOO_OFTEN,
  19001: toMend(
    "Feishu knows no bot at this URL. Copy the webhook URL from the bot's settings again.",
    "飞书找不到该地址对应的机器人。请在机器人设置中重新复制 webhook 地址。",
  ),
  19021: toMend(
    "Feishu refused the signature. Set `secret` to the bot's signing secret, and check this machine's clock.",
    "飞书签名校验失败。请把 `secret` 设为机器人的签名密钥，并检查本机时间。",
  ),
  19022: toMend(
    "The bot does not allow this machine's IP address. Add it, or your proxy's, to the bot's allow list.",
    "本机 IP 不在机器人的白名单中。请把本机（或代理）的 IP 加入白名单。",
  ),
  19024: toMend(
    "The bot asks for a keyword. Set `keyword` to one of those in its security settings.",
    "机器人要求消息包含关键词。请把 `keyword` 设为其安全设置中的任一关键词。",
  ),
};

export const FEISHU: Service<Channel<"feishu">> = {
  destination: ({ url }) => url,

  // A card, since a text message has no way to turn `<at>` tags and links off.
  request({ url, secret, keyword }, message, now) {
    const { heading, blocks } = blocksOf(message);
    const card = {
      header: { title: { tag: "plain_text", content: keyword ? `${keyword} ${heading}` : heading } },
      elements: blocks.map(({ text, isLink }) => ({
        tag: "div",
        text: isLink ? { tag: "lark_md", content: `[${text}](${text})` } : { tag: "plain_text", content: text },
      })),
    };
    const timestamp = String(Math.floor(now / 1000));
    // The secret is part of the key, and the signed message is empty.
    const signed = secret && { timestamp, sign: createHmac("sha256", `${timestamp}\n${secret}`).digest("base64") };
    const body = JSON.stringify({ ...signed, msg_type: "interactive", card });
    return { url, body, fits: Buffer.byteLength(body) <= MOST_BYTES };
  },

  failureOf({ status, body }) {
    const { StatusCode, code = StatusCode, msg } = asObject(parseJson(body));
    if (typeof code !== "number" || status >= 500 || status === 429) return byStatus(status);
    if (code === 0) return status === 200 ? undefined : byStatus(status);
    const failure = CODES[code] ?? (/too many|frequency/i.test(asString(msg)) ? TOO_OFTEN : REFUSED);
    return { ...failure, said: `code ${code}: ${asString(msg)}` };
  },
};
