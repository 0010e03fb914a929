import { unescape as percentDecode } from "node:querystring";

/** A URL in one spelling. */
export interface Address {
  /** With no credential, default port or capital letter. A leading expansion stands for itself. */
  origin: string;
  /** The origin as the command spells its host, which is how a rule may name it. */
  spelledOrigin: string;
  host: string;
  /** Decoded, with no trailing slash. */
  path: string;
  query: string;
}

const PARTS = /^(?:([a-z][a-z\d+.-]*):\/\/)?([^/?#]*)([^?#]*)(?:\?([^#]*))?/i;

export function addressOf(url: string): Address {
  const text = url.trim().replace(/\$\{(\w+)\}/g, "$$$1");
  const [, scheme, authority = "", path = "", query = ""] = PARTS.exec(text) ?? [];
  const hostAndPort = authority.slice(authority.lastIndexOf("@") + 1);
  const isVariable = /[$`{]/.test(hostAndPort);
  const written = isVariable && !scheme ? hostAndPort : `${scheme?.toLowerCase() ?? "http"}://${hostAndPort}`;
  const parsed = isVariable ? null : URL.parse(written);
  const spelledOrigin = parsed ? `${parsed.protocol}//${parsed.host}` : written;
  return {
    origin: spelledOrigin.replace(/\/\/(?:localhost|\[::1\]|0\.0\.0\.0)(?=:|$)/, "//127.0.0.1"),
    spelledOrigin,
    host: parsed?.hostname ?? "",
    path: plainPath(path),
    query,
  };
}

function plainPath(path: string): string {
  const segments: string[] = [];
  for (const segment of path.split("/")) {
    if (segment === "..") segments.pop();
    else if (segment !== "" && segment !== ".") segments.push(`/${percentDecode(segment)}`);
  }
  return segments.join("");
}
