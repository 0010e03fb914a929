import { createHmac } from "node:crypto";
import { hostname } from "node:os";
import type { Channel } from "../channel.ts";
import { byStatus, type Service } from "./service.ts";

// It follows the Standard Webhooks specification, so that a receiver can use that project's libraries.

const MOST_BYTES = 20_000;
const KEY_PREFIX = "whsec_";

export const WEBHOOK: Service<Channel<"webhook">> = {
  destination: ({ url }) => url,

  request({ url, secret }, { id, type, at, text, data }, now) {
    const body = JSON.stringify({ type, timestamp: new Date(at), data: { host: hostname(), text, ...data } });
    const timestamp = String(Math.floor(now / 1000));
    const key = secret.startsWith(KEY_PREFIX) ? Buffer.from(secret.slice(KEY_PREFIX.length), "base64") : secret;
    const signature = createHmac("sha256", key).update(`${id}.${timestamp}.${body}`).digest("base64");
    const headers = { "webhook-id": id, "webhook-timestamp": timestamp, "webhook-signature": `v1,${signature}` };
    return { url, body, headers, fits: Buffer.byteLength(body) <= MOST_BYTES };
  },

  failureOf: ({ status }) => (status >= 200 && status < 300 ? undefined : byStatus(status)),
};
