import type { IncomingMessage } from "node:http";
import { unescape as unescapeUrl } from "node:querystring";
import type { Keyring } from "../access/keyring.ts";
import { callsLoopback, isCrossSite, isRemote, PROXY_HEADERS } from "../access/visitor.ts";
import { PAGE_PATH } from "../config/page-url.ts";
import type { Headers } from "./headers.ts";
import type { Target } from "./targets.ts";

const TOKEN_HEADER = "x-clawmend-token";
/** Followed by a token and the usual path, for clients that can only be given a base URL. */
export const TOKEN_PATH = `${PAGE_PATH}relay/`;
export const WITHHELD_PATH = `${PAGE_PATH}redirect-withheld`;

export interface Refusal {
  status: number;
  code: string;
  reason: string;
}

export interface Admission {
  /** Without the token. */
  url: string;
  /** Where the token was: the start of the path, or empty for the header. Absent for a program on this machine. */
  prefix?: string;
}

export const FOREIGN: Refusal = {
  status: 403,
  code: "foreign",
  reason: "web pages are not served, nor other host names without a token",
};
export const WITHHELD: Refusal = {
  status: 502,
  code: "redirect_withheld",
  reason: `the provider redirected to another host, which would have got your ${TOKEN_HEADER}. Put the token in the base URL instead`,
};
const NO_TOKEN: Refusal = {
  status: 401,
  code: "token",
  reason: `a request from another machine or through a proxy needs a valid token, in the header ${TOKEN_HEADER} or after ${TOKEN_PATH} in the base URL. Make one with \`clawmend token add NAME --role relay\``,
};
const WRONG_ROLE: Refusal = { status: 403, code: "role", reason: "this token may not use the relay" };

/** Decides from the headers alone whether a request may be relayed, and takes out those that no provider may see. */
export function admit(message: IncomingMessage, keyring: Keyring, webUrl: string | undefined): Admission | Refusal {
  const { headers, url = "" } = message;
  const { "sec-fetch-dest": use = "empty", [TOKEN_HEADER]: inHeader } = headers;
  // The page trusts scripts of its own origin, so a provider's reply must not be loaded as one.
  if (isCrossSite(message, webUrl) || (use !== "empty" && use !== "document")) return FOREIGN;

  const inPath = url.startsWith(TOKEN_PATH) ? url.slice(TOKEN_PATH.length).split(/[/?]/, 1)[0] : undefined;
  if (inPath === undefined && inHeader === undefined) {
    if (isRemote(message, webUrl)) return NO_TOKEN;
    return callsLoopback(message) ? { url } : FOREIGN;
  }

  const holder = keyring.holderOf(inPath === undefined ? String(inHeader) : unescapeUrl(inPath));
  if (!holder) return NO_TOKEN;
  if (!holder.rights.includes("relay")) return WRONG_ROLE;
  // After a redirect, some clients give the address that they came from, with the token in it.
  for (const name of [TOKEN_HEADER, "referer", ...PROXY_HEADERS]) delete headers[name];
  const prefix = inPath === undefined ? "" : TOKEN_PATH + inPath;
  return { url: url.slice(prefix.length).replace(/^(?!\/)/, "/"), prefix };
}

/** A redirect must keep a token that is in the path, and must not lead one that is in a header to another host. */
export function behindToken(target: Target, prefix: string): Target {
  return {
    ...target,
    relocate(headers): Headers {
      const { location = headers.location } = target.relocate(headers);
      if (location === undefined) return {};
      const isOurs =
        typeof location === "string" && URL.parse(location, "http://relay.invalid")?.host === "relay.invalid";
      if (!isOurs) return { location: prefix ? location : WITHHELD_PATH };
      return { location: location.startsWith("/") ? prefix + location : location };
    },
  };
}
