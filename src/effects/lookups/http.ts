import { Agent, type Dispatcher, EnvHttpProxyAgent, request } from "undici";
import { isLoopback } from "../../config/addresses.ts";
import { parseJson } from "../../protocols/json.ts";
import type { LookOptions } from "./lookup.ts";

const MOST_BYTES = 16 * 1024 * 1024;
const MOST_REDIRECTS = 5;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const DEFAULT_HEADERS = { accept: "application/json", "user-agent": "clawmend" };

export interface Answer {
  status: number;
  headers: Dispatcher.ResponseData["headers"];
  /** Undefined if the body is not JSON. */
  json: unknown;
  wasRedirected: boolean;
  /** By our clock, when the request left and when the headers came. */
  sentAt: number;
  answeredAt: number;
}

/** A GET that stays within the URL's origin, so no other host sees the headers. Its errors never quote the URL. */
export async function getJson(url: URL, given: Record<string, string>, { env, signal }: LookOptions): Promise<Answer> {
  const headers = new Headers(DEFAULT_HEADERS);
  for (const [name, value] of Object.entries({ ...basicAuthOf(url), ...given })) {
    try {
      headers.set(name, value);
    } catch {
      throw new Error(`the header ${name} has a character that HTTP does not allow`);
    }
  }
  const dispatcher = dispatcherFor(url, env);
  try {
    let at = url;
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      const sentAt = Date.now();
      const response = await request(at, { dispatcher, signal, headers: Object.fromEntries(headers) }).catch(
        unreachable,
      );
      const answeredAt = Date.now();
      const json = parseJson(await readText(response.body));
      const { statusCode: status, headers: received } = response;
      if (!REDIRECTS.has(status))
        return { status, headers: received, json, wasRedirected: redirects > 0, sentAt, answeredAt };
      at = withinOrigin(String(received.location ?? ""), at);
    }
    throw new Error("the service redirects without end");
  } finally {
    await dispatcher.destroy();
  }
}

export function withinOrigin(link: string, from: URL): URL {
  const url = URL.parse(link, from.href);
  if (url?.origin !== from.origin) throw new Error("the service points to another origin, which is not followed");
  return url;
}

/** As in the relay: Node's own TLS settings, and the user's proxy for all but loopback. */
function dispatcherFor({ hostname }: URL, env: NodeJS.ProcessEnv): Dispatcher {
  if (isLoopback(hostname)) return new Agent();
  return new EnvHttpProxyAgent({
    httpProxy: env.http_proxy ?? env.HTTP_PROXY ?? "",
    httpsProxy: env.https_proxy ?? env.HTTPS_PROXY ?? "",
    noProxy: env.no_proxy ?? env.NO_PROXY ?? "",
  });
}

function basicAuthOf({ username, password }: URL): Record<string, string> {
  if (!username && !password) return {};
  return { authorization: `Basic ${Buffer.from(decodeURIComponent(`${username}:${password}`)).toString("base64")}` };
}

async function readText(body: AsyncIterable<Buffer>): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of body) {
    bytes += chunk.length;
    if (bytes > MOST_BYTES) throw new Error("the answer is too large");
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

function unreachable(error: NodeJS.ErrnoException): never {
  throw new Error(`the service could not be reached (${error.code ?? error.name})`);
}
