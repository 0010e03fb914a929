export type Headers = Record<string, string | string[]>;
export type IncomingHeaders = Record<string, string | string[] | undefined>;

const OF_ONE_CONNECTION = new Set([
  "connection",
  "expect",
  "host",
  "keep-alive",
  "proxy-authenticate",
  "proxy-authorization",
  "proxy-connection",
  "te",
  "trailer",
  "transfer-encoding",
  "upgrade",
]);

/** The headers that belong to the message, not to the connection that it came on. */
export function endToEnd(headers: IncomingHeaders): Headers {
  const kept: Headers = {};
  for (const name in headers) {
    const value = headers[name];
    if (value !== undefined && !OF_ONE_CONNECTION.has(name)) kept[name] = value;
  }
  return kept;
}

/** What a model's reply comes as. No browser runs these. */
const INERT_TYPE = /^(?:application\/(?:json|x-ndjson)|text\/event-stream)(?:;[^,]*)?$/;

/** A provider's reply shares the page's origin, so any that a browser might run is kept from the page's token. */
export function defuse(headers: Headers): void {
  if (INERT_TYPE.test(String(headers["content-type"]))) return;
  headers["content-security-policy"] = "sandbox; default-src 'none'";
  headers["x-content-type-options"] = "nosniff";
}

const CREDENTIAL_HEADERS = ["authorization", "x-api-key", "api-key", "x-goog-api-key"];

export function credentialOf(headers: IncomingHeaders): string {
  return CREDENTIAL_HEADERS.map((name) => headers[name] ?? "").join("");
}

export function withoutCredential(headers: Headers): Headers {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !CREDENTIAL_HEADERS.includes(name)));
}

/** The trace id of a W3C `traceparent`. It holds across a run's retries and tool rounds. */
export function traceIdOf(headers: IncomingHeaders): string | undefined {
  return /^[\da-f]{2}-(?!0{32})([\da-f]{32})-/.exec(String(headers.traceparent))?.[1];
}
