import { unescape as decode } from "node:querystring";
import { Agent, EnvHttpProxyAgent, request } from "undici";
import { isLoopback } from "../../config/addresses.ts";
import type { Answer, Request } from "./services/service.ts";

const MOST_BYTES = 64 * 1024;

/** As in the relay: Node's own TLS settings, and the user's proxy for all but loopback. It follows no redirect. */
export async function post({ url, body, headers }: Request, signal: AbortSignal): Promise<Answer> {
  const { hostname, username, password } = new URL(url);
  const login = (username || password) && {
    authorization: `Basic ${Buffer.from(decode(`${username}:${password}`)).toString("base64")}`,
  };
  const sent = { "content-type": "application/json; charset=utf-8", "user-agent": "clawmend", ...login, ...headers };
  const dispatcher = isLoopback(hostname) ? new Agent() : new EnvHttpProxyAgent();
  try {
    const response = await request(url, { method: "POST", headers: sent, body, dispatcher, signal });
    return { status: response.statusCode, headers: response.headers, body: await startOf(response.body) };
  } finally {
    await dispatcher.destroy();
  }
}

async function startOf(body: AsyncIterable<Buffer>): Promise<string> {
  let bytes = Buffer.alloc(0);
  for await (const chunk of body) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length > MOST_BYTES) break;
  }
  return bytes.toString();
}
