import { addAbortListener, once } from "node:events";
import { type IncomingHttpHeaders, type IncomingMessage, type RequestOptions, request } from "node:http";
import { connect, isIP, type Socket } from "node:net";
import { unescape as percentDecode } from "node:querystring";
import { type ConnectionOptions, connect as connectTls } from "node:tls";
import { portOf } from "../../openclaw/routing/proxy.ts";
import type { Way } from "./way.ts";

const MOST_BODY_BYTES = 2 * 1024 * 1024;

export interface Answer {
  status: number;
  headers: IncomingHttpHeaders;
  body: string;
}

/** How far a request came. */
export interface Breakdown {
  hop: "proxy" | "provider";
  layer: "address" | "dns" | "tcp" | "tunnel" | "tls" | "http";
  /** The system's or the TLS library's code, a proxy's status, or `timeout`. */
  code: string;
  /** What the name resolved to. */
  address?: string;
  /** One that was not accepted. `serverTime` is what its server's clock said. */
  certificate?: { issuer: string; from: number; until: number; serverTime?: number };
}

type Progress = Omit<Breakdown, "code">;

/**
 * One GET, a layer at a time: an HTTP client says only that a request timed out, and shows no certificate that it
 * refused. It follows no redirect. Nothing is returned past a SOCKS proxy, which is only connected to.
 */
export async function get(
  url: URL,
  headers: Record<string, string>,
  way: Way,
  signal: AbortSignal,
): Promise<Answer | Breakdown | undefined> {
  const progress: Progress = { hop: way.proxy ? "proxy" : "provider", layer: "address" };
  using sockets = new DisposableStack();
  const own = <Kind extends Socket>(socket: Kind): Kind => sockets.adopt(socket.on("error", ignore), destroy);
  try {
    const proxy = way.proxy && new URL(way.proxy.url);
    if (proxy && !/^(?:https?|socks5?):$/.test(proxy.protocol)) return { ...progress, code: "ERR_INVALID_URL" };
    let socket = own(dial(proxy ?? url, progress));
    await once(socket, "connect", { signal });
    if (proxy?.protocol.startsWith("socks")) return undefined;

    async function secure(peer: URL, options: ConnectionOptions): Promise<void> {
      progress.layer = "tls";
      const host = bareHost(peer);
      const servername = isIP(host) ? undefined : host;
      const secured = own(connectTls({ socket, host, servername, ...options, rejectUnauthorized: false }));
      socket = secured;
      await once(secured, "secureConnect", { signal });
      if (secured.authorized || !options.rejectUnauthorized) return;
      const code = String(secured.authorizationError);
      const { issuer, valid_from, valid_to } = secured.getPeerCertificate();
      const name = String(issuer?.O ?? issuer?.CN ?? "?");
      progress.certificate = { issuer: name, from: Date.parse(valid_from), until: Date.parse(valid_to) };
      // The server's own date tells a wrong clock from a stale certificate. This request carries nothing.
      if (/EXPIRED|NOT_YET_VALID/.test(code)) {
        const head = await send(secured, { method: "HEAD", headers: { host: peer.host } }, signal).catch(ignore);
        progress.certificate.serverTime = Date.parse(head?.headers.date ?? "") || undefined;
      }
      throw Object.assign(new Error(), { code });
    }

    if (proxy?.protocol === "https:") await secure(proxy, way.proxyTls());
    const isForwarded = proxy && url.protocol === "http:";
    if (proxy && !isForwarded) {
      progress.layer = "tunnel";
      const path = `${url.hostname}:${portOf(url)}`;
      const asked = { method: "CONNECT", path, headers: { host: path, ...passwordOf(proxy) } };
      const { statusCode } = await send(socket, asked, signal);
      if (statusCode !== 200) return { ...progress, code: String(statusCode) };
    }
    progress.hop = "provider";
    if (url.protocol === "https:") await secure(url, way.tls());

    progress.layer = "http";
    const path = (isForwarded ? url.origin : "") + url.pathname + url.search;
    const all = { host: url.host, ...headers, ...(isForwarded && passwordOf(proxy)) };
    const response = await send(socket, { path, headers: all }, signal);
    if (isForwarded && response.statusCode === 407) return { hop: "proxy", layer: "tunnel", code: "407" };
    return { status: response.statusCode ?? 0, headers: response.headers, body: await readSome(response, signal) };
  } catch (error) {
    // Only the code: a message may quote a header or the proxy's password.
    const { code = "unknown" } = error as { code?: string };
    return { ...progress, code: code === "ABORT_ERR" ? "timeout" : code };
  }
}

function dial(url: URL, progress: Progress): Socket {
  const host = bareHost(url);
  progress.layer = isIP(host) ? "tcp" : "dns";
  const port = url.protocol.startsWith("socks") ? Number(url.port || 1080) : portOf(url);
  return connect({ host, port }).once("lookup", (error, address) => {
    if (!error) Object.assign(progress, { layer: "tcp", address });
  });
}

async function send(socket: Socket, options: RequestOptions, signal: AbortSignal): Promise<IncomingMessage> {
  const sent = request({ ...options, createConnection: () => socket });
  sent.on("error", ignore).end();
  const [response] = await once(sent, options.method === "CONNECT" ? "connect" : "response", { signal });
  return response;
}

/** What has come by the deadline: the status is answer enough. */
async function readSome(response: IncomingMessage, signal: AbortSignal): Promise<string> {
  using _deadline = addAbortListener(signal, () => response.destroy());
  const chunks: Buffer[] = [];
  let size = 0;
  response.on("error", ignore).on("data", (chunk: Buffer) => {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MOST_BODY_BYTES) response.destroy();
  });
  await new Promise((resolve) => response.on("close", resolve));
  return Buffer.concat(chunks).toString();
}

function passwordOf({ username, password }: URL): Record<string, string> {
  const pair = Buffer.from(`${percentDecode(username)}:${percentDecode(password)}`);
  return username ? { "proxy-authorization": `Basic ${pair.toString("base64")}` } : {};
}

function bareHost({ hostname }: URL): string {
  return hostname.replace(/^\[|\]$/g, "");
}

function destroy(socket: Socket): void {
  socket.destroy();
}

function ignore(): undefined {}
