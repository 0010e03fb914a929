import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";

// Simulated services on loopback. Each checks a request as its documentation says, and reads it as a client would:
// `text` is all that is shown, and `live` the parts of it in which markup, mentions and links take effect.

const PATH_TOKEN = "3f9a1c7e5b2d48f6a0c4e8b1";
const BOT_TOKEN = `123456:${PATH_TOKEN}`;
const FEISHU_SECRET = "Zq81xKd0PwLm27VbNc";
const WEBHOOK_KEY = Buffer.from("0123456789abcdefghijklmnopqrstuv");
export const SECRETS = [PATH_TOKEN, FEISHU_SECRET, WEBHOOK_KEY.toString("base64")];

const hmac = (key, text) => createHmac("sha256", key).update(text).digest("base64");
const isRecent = (seconds, within) => /^\d{10}$/.test(seconds) && Math.abs(Date.now() / 1000 - seconds) <= within;
const unescaped = (html) => html.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
const feishuError = (code, msg) => ({ status: 200, body: { code, msg, data: {} } });
const telegramError = (status, description, parameters) => ({
  status,
  body: { ok: false, error_code: status, description, parameters },
});

const SERVICES = {
  feishu: {
    settings: (origin) => ({ url: `${origin}/hook/${PATH_TOKEN}`, secret: FEISHU_SECRET, keyword: "报警" }),
    wrong: { secret: "another-secret" },
    limits: [
      [5, 1000],
      [100, 60_000],
    ],
    taken: { status: 200, body: { code: 0, msg: "success", data: {} } },
    throttled: () => feishuError(11232, "frequency limited"),
    refused: feishuError(9499, "Bad Request"),
    read({ url, raw, json: { timestamp, sign, msg_type, card } }) {
      if (!url.endsWith(PATH_TOKEN)) return feishuError(19001, `incoming webhook access token invalid ${url}`);
      if (raw.length > 20_000 || msg_type !== "interactive") return this.refused;
      if (!isRecent(timestamp, 3600) || sign !== hmac(`${timestamp}\n${FEISHU_SECRET}`, "")) {
        return feishuError(19021, "sign match fail or timestamp is not within one hour from current time");
      }
      const parts = [card.header.title, ...card.elements.map(({ text }) => text)];
      const text = parts.map(({ content }) => content).join("\n");
      if (!text.includes("报警")) return feishuError(19024, "Key Words Not Found");
      return { text, live: parts.filter(({ tag }) => tag !== "plain_text").map(({ content }) => content) };
    },
  },
  telegram: {
    settings: (origin) => ({ api_base: origin, token: BOT_TOKEN, chat_id: -1001234567890 }),
    wrong: { token: "123456:another-token" },
    limits: [
      [1, 1000],
      [20, 60_000],
    ],
    taken: { status: 200, body: { ok: true, result: {} } },
    throttled: (seconds) => telegramError(429, `Too Many Requests: retry after ${seconds}`, { retry_after: seconds }),
    refused: telegramError(400, "Bad Request: can't parse entities"),
    read({ url, json: { chat_id, text: html, parse_mode, link_preview_options } }) {
      if (url !== `/bot${BOT_TOKEN}/sendMessage`) return telegramError(401, "Unauthorized");
      if (String(chat_id) !== "-1001234567890") return telegramError(400, "Bad Request: chat not found");
      const parts = html.split(/<code>([^<>]+)<\/code>/);
      if (parse_mode !== "HTML" || /[<>]|&(?!(?:lt|gt|amp);)/.test(parts.join(""))) return this.refused;
      const text = unescaped(parts.join(""));
      if (text.length > 4096) return telegramError(400, "Bad Request: message is too long");
      const live = parts.filter((_, index) => index % 2 === 0 || index > 200).map(unescaped);
      return { text, live, previews: !link_preview_options?.is_disabled };
    },
  },
  slack: {
    settings: (origin) => ({ url: `${origin}/services/T1/B1/${PATH_TOKEN}` }),
    limits: [[1, 1000]],
    taken: { status: 200, body: "ok" },
    throttled: (seconds) => ({ status: 429, headers: { "retry-after": seconds }, body: "rate_limited" }),
    refused: { status: 400, body: "invalid_blocks" },
    read({ url, json: { text, blocks, unfurl_links, unfurl_media } }) {
      if (!url.endsWith(PATH_TOKEN)) return { status: 404, body: "no_service" };
      const parts = blocks.map((block) => block.text);
      if (blocks.length > 50 || parts.some((part) => !part.text || part.text.length > 3000)) return this.refused;
      const live = [text, ...parts.filter(({ type }) => type !== "plain_text").map((part) => part.text)];
      const previews = unfurl_links !== false || unfurl_media !== false;
      return { text: parts.map((part) => part.text).join("\n"), live, previews };
    },
  },
  webhook: {
    settings: (origin) => ({ url: `${origin}/in/${PATH_TOKEN}`, secret: `whsec_${WEBHOOK_KEY.toString("base64")}` }),
    wrong: { secret: "another-secret" },
    limits: [],
    taken: { status: 204 },
    throttled: (seconds) => ({
      status: 429,
      headers: { "retry-after": new Date(Date.now() + seconds * 1000).toUTCString() },
    }),
    refused: { status: 413 },
    read({ raw, json, headers: { "webhook-id": id, "webhook-timestamp": at, "webhook-signature": signatures } }) {
      const isSigned = signatures.split(" ").includes(`v1,${hmac(WEBHOOK_KEY, `${id}.${at}.${raw}`)}`);
      if (!isSigned || !isRecent(at, 300) || id.includes(".")) return { status: 401 };
      // As a receiver that passes the text on to a chat in Markdown.
      return raw.length > 20_000 ? this.refused : { text: json.data.text, live: json.data.text.split(/`[^`\n]*`/) };
    },
  },
};

export const TYPES = Object.keys(SERVICES);

export async function listenOnLoopback(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return server.address().port;
}

/** Each of `script` answers one request in the service's place; "hang" takes the message and never answers. */
export async function startReceiver(type) {
  const service = SERVICES[type];
  const [requests, messages, script] = [[], [], []];

  function take(request) {
    const isOver = ([most, withinMs]) => messages.filter(({ at }) => request.at - at < withinMs).length >= most;
    const read = service.read(request);
    if (read.status) return read;
    if (service.limits.some(isOver)) return service.throttled(1);
    messages.push({ ...request, ...read });
    return service.taken;
  }

  const server = createServer(async (incoming, response) => {
    const raw = await buffer(incoming);
    const request = { url: incoming.url, headers: incoming.headers, raw, json: JSON.parse(raw), at: Date.now() };
    requests.push(request);
    const scripted = script.shift();
    if (scripted === "hang") return take(request);
    const { status, headers, body = "" } = scripted ?? take(request);
    response.writeHead(status, { date: new Date().toUTCString(), ...headers });
    response.end(typeof body === "string" ? body : JSON.stringify(body));
  });
  const port = await listenOnLoopback(server);
  const origin = `http://127.0.0.1:${port}`;
  const channel = { type, ...service.settings(origin) };
  const wrong = { ...channel, ...(service.wrong ?? { url: `${origin}/services/T1/B1/revoked` }) };
  const { throttled, refused } = service;
  return { port, origin, channel, wrong, requests, messages, script, throttled, refused };
}
