import type { IncomingMessage } from "node:http";
import { isIP } from "node:net";
import { isLocalHost, isLoopback } from "../config/addresses.ts";

// What a request tells about who sent it, before any token is looked at.

export type Visit = Pick<IncomingMessage, "headers" | "httpVersion"> & {
  socket: { remoteAddress?: string; localAddress?: string };
};

/** One of these is added by Caddy, Traefik, Apache, `tailscale serve`, cloudflared and ngrok, and by most nginx setups. */
export const PROXY_HEADERS = [
  "forwarded",
  "via",
  "x-forwarded-for",
  "x-forwarded-host",
  "x-forwarded-proto",
  "x-real-ip",
  "cf-connecting-ip",
  "tailscale-user-login",
];

function isLoopbackAddress(address = ""): boolean {
  return address.startsWith("127.") || address === "::1" || address.startsWith("::ffff:127.");
}

/** From another machine, directly or through a proxy on this one. */
export function isRemote({ headers, socket, httpVersion }: Visit, webUrl: string | undefined): boolean {
  // A sidecar proxy calls the outer address from a loopback one.
  if (!isLoopbackAddress(socket.remoteAddress) || !isLoopbackAddress(socket.localAddress)) return true;
  if (PROXY_HEADERS.some((name) => headers[name] !== undefined)) return true;
  if (webUrl === undefined) return false;
  // A bare `proxy_pass` of nginx adds no header and rewrites the host, but speaks HTTP/1.0.
  const name = hostNameOf(headers);
  return httpVersion === "1.0" || (!isLoopback(name) && name === new URL(webUrl).hostname);
}

/** A site that points its own name at this machine still sends that name. */
export function callsLoopback({ headers }: Visit): boolean {
  return isLoopback(hostNameOf(headers));
}

/** Whether the request names this server in a way that no outside site's DNS can bring about. */
export function callsOwnName({ headers, socket }: Visit, webUrl: string | undefined, listenHost: string): boolean {
  const name = hostNameOf(headers);
  if (isLoopback(name) || isIP(name.replace(/^\[|\]$/g, "")) || name === listenHost.toLowerCase()) return true;
  if (webUrl !== undefined && name === new URL(webUrl).hostname) return true;
  return name !== "" && !isLoopbackAddress(socket.localAddress) && isLocalHost(name);
}

/** Sent by another origin's page. Another port of this machine is another origin. */
export function isCrossSite({ headers }: Visit, webUrl: string | undefined): boolean {
  const { origin, host, "sec-fetch-site": site } = headers;
  if (site !== undefined && site !== "same-origin" && site !== "none") return true;
  if (origin === undefined || (webUrl !== undefined && origin === new URL(webUrl).origin)) return false;
  return URL.parse(origin)?.host !== (host ?? "").toLowerCase();
}

export function bearerOf({ headers }: Visit): string | undefined {
  return /^Bearer +(\S+)$/i.exec(headers.authorization ?? "")?.[1];
}

function hostNameOf({ host = "" }: Visit["headers"]): string {
  return host.replace(/:\d+$/, "").toLowerCase();
}
