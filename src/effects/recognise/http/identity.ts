import { fingerprintSecrets } from "../../../journal/redact.ts";
import type { JsonObject } from "../../../protocols/json.ts";
import { hashOf } from "../../hash.ts";
import { canonicalJson, recipientsOf } from "../canonical.ts";
import type { Address } from "./address.ts";
import { type Content, canonicalText, fieldsFrom, fieldText } from "./body.ts";
import type { Service } from "./services.ts";

const CREDENTIAL = /^(access_?token|auth_?token|private_token|api[-_]?key|client_secret|x-amz-.*|x-goog-.*|oauth_.*)$/i;
/** In a body these may be what is being written. */
const QUERY_CREDENTIAL = /^(token|auth|secret|sig)$/i;
const SIGNATURE = /^(sign|signature)$/i;
const SIGNED_WITH = /^(timestamp|ts|nonce|expires)$/i;

export interface Identity {
  target: string;
  payload: string;
  /** The idempotency key in the path. */
  pathKey?: string;
}

/** What names a request and what it says, with all that may change between two tries taken out. */
export function identityOf(
  method: string,
  address: Address,
  query: JsonObject,
  body: Content,
  service?: Service,
): Identity {
  const { path, content, key } = splitPath(address.path, service?.path);
  const tokenNames = service?.recipientTokens ?? [];
  const all = [...Object.entries(query), ...Object.entries(body.fields)];
  const tokens = all
    .filter(([name]) => tokenNames.includes(name))
    .map(([, value]) => ` ${fingerprint(fieldText(value))}`);

  const dropped = [...tokenNames, ...(service?.credentials ?? []), service?.key?.field, service?.key?.enabledBy];
  const isSaid = ([name]: [string, unknown]) => !dropped.includes(name) && !CREDENTIAL.test(name);
  const said = [
    ...unsigned(query, true).filter(([name]) => !QUERY_CREDENTIAL.test(name)),
    ...unsigned(body.fields, false),
  ].filter(isSaid);
  const texts = said.map(([name, value]) => [name, canonicalText(value)] as const);
  const parts = {
    // A service that writes on a GET does the same on a POST.
    method: method === "PUT" || method === "PATCH" ? method : undefined,
    fields: texts.length > 0 ? fieldsFrom(texts) : undefined,
    whole: body.whole,
    content,
  };
  const payload = canonicalJson(parts);
  // Telegram's methods ignore case.
  const place = service?.name === "telegram" ? path.replace(/\/[a-z]+$/i, telegramMethod) : path;
  return {
    target: fingerprintSecrets(address.origin + place + tokens.join("") + recipientsOf(fieldsFrom(said))),
    payload: payload === "{}" ? "" : payload,
    pathKey: key,
  };
}

function telegramMethod(method: string): string {
  return method
    .toLowerCase()
    .replace(/^(\/send)(\w)/, (_, verb: string, initial: string) => verb + initial.toUpperCase());
}

/** In a body, a `signature` with no time beside it may be a mail's last line. */
function unsigned(fields: JsonObject, isQuery: boolean): [string, unknown][] {
  const entries = Object.entries(fields);
  const has = (pattern: RegExp) => entries.some(([name]) => pattern.test(name));
  const isSigned = has(SIGNATURE) && (isQuery || has(SIGNED_WITH));
  return isSigned ? entries.filter(([name]) => !SIGNATURE.test(name) && !SIGNED_WITH.test(name)) : entries;
}

function splitPath(whole: string, pattern?: RegExp): { path: string; content?: string; key?: string } {
  const match = pattern?.exec(whole);
  const { secret, content, key } = match?.groups ?? {};
  const tail = content ?? key;
  const path = tail ? whole.slice(0, -tail.length - 1) : whole;
  const [from, to] = match?.indices?.groups?.secret ?? [];
  return { path: secret ? path.slice(0, from) + fingerprint(secret) + path.slice(to) : path, content, key };
}

function fingerprint(secret: string): string {
  return `[${hashOf(secret).slice(0, 10)}]`;
}
