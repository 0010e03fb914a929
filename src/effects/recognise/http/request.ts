import type { EffectRule } from "../../../config/schema.ts";
import type { JsonObject } from "../../../protocols/json.ts";
import type { Write } from "../../write.ts";
import type { CallContext } from "../call.ts";
import { applyRule, findRule } from "../rules.ts";
import type { Argument } from "../simple-command.ts";
import { setsState } from "../state-verbs.ts";
import { type Address, addressOf } from "./address.ts";
import { contentFrom, fieldAt, formFields } from "./body.ts";
import { asGitHubRequest } from "./github-rest.ts";
import { identityOf } from "./identity.ts";
import { keyingOf, keyPlaceOf } from "./keys.ts";
import { hasExpansion } from "./options.ts";
import { purposeOf } from "./reads.ts";
import { serviceAt } from "./services.ts";

export interface HttpRequest {
  method: string;
  url: Argument;
  /** Lines such as `Accept: text/plain`. */
  headers: readonly Argument[];
  /** Text as it is sent, or fields that the program encodes. */
  body: string | JsonObject;
  bodyKnown: boolean;
}

export interface RequestWrite {
  write: Write;
  /** The header in which `write.key` has to be added. */
  keyHeader?: string;
}

const READING_METHODS = new Set(["GET", "HEAD", "OPTIONS", "TRACE", "PROPFIND", "REPORT", "SEARCH", "QUERY"]);

/** The write that a tool makes by requesting a URL. Such a request is never given a key. */
export function urlWrite(
  method: string,
  url: string,
  body: string | JsonObject | undefined,
  context: CallContext,
): Write | undefined {
  const request = { method, url: { text: url, known: true }, headers: [], body: body ?? "", bodyKnown: true };
  return requestWrite(request, context, false)?.write;
}

export function requestWrite(request: HttpRequest, context: CallContext, mayAddKey: boolean): RequestWrite | undefined {
  const method = request.method.toUpperCase();
  const spelled = addressOf(request.url.text);
  const rule = ruleFor(context.rules, method, spelled);
  const service = serviceAt(spelled);
  const writesByGet = method === "GET" && service?.writesByGet;
  if (rule ? !rule.write : READING_METHODS.has(method) && !writesByGet) return undefined;

  const query = formFields(spelled.query);
  const sent = contentFrom(request.body);
  const content = { ...sent, fields: { ...query, ...sent.fields } };
  const purpose = method === "POST" || writesByGet ? purposeOf(spelled, content) : undefined;
  if (purpose?.is === "read" && !rule) return undefined;

  const known = request.url.known && request.bodyKnown;
  const github = asGitHubRequest(method, spelled, sent.fields, request.bodyKnown);
  const body = { ...sent, fields: github?.fields ?? sent.fields };
  const { target, payload, pathKey } = identityOf(method, github?.address ?? spelled, query, body, service);
  const carriers = { headers: request.headers, fields: content.fields, pathKey, known };
  const keying = keyingOf(keyPlaceOf(method, service, rule), carriers);
  const isKeyed = keying && (mayAddKey || !keying.header);
  const urlVaries = !request.url.known && hasExpansion(request.url.text.replace(pathKey ?? "", ""));
  const operation = purpose?.is === "write" ? purpose.operation : undefined;
  const replaces =
    /^(PUT|PATCH|DELETE)$/.test(method) || setsState(operation ?? spelled.path.split(/[/:]/).at(-1) ?? "");
  const write: Write = {
    intent: method === "DELETE" ? "http.delete" : "http.send",
    target: operation ? `${target} ${operation}` : target,
    payload,
    summary: `${method} ${target}`,
    ...(purpose?.is === "unreadable" && { onlyPossible: true }),
    ...((urlVaries || !request.bodyKnown) && { dependsOnLocalState: true }),
    // Matrix sends a message by PUT, and the next one does not replace it.
    ...(replaces && !pathKey && { replaceable: true }),
    ...(isKeyed && { key: keying.key }),
    ...(github?.lookup && sent.whole === undefined && { lookup: github.lookup }),
    signs: { service: service?.name },
  };
  // A field that holds an expansion names no object.
  const field = (path: string) => [fieldAt(content, path)].find((value) => known || !hasExpansion(value ?? ""));
  return { write: rule ? applyRule(rule, write, field) : write, keyHeader: isKeyed ? keying.header : undefined };
}

/** A rule may spell the loopback host either way. */
function ruleFor(rules: readonly EffectRule[], method: string, address: Address): EffectRule | undefined {
  const origins = new Set([
    address.origin,
    address.spelledOrigin,
    address.origin.replace("//127.0.0.1", "//localhost"),
  ]);
  return rules.find((rule) => [...origins].some((origin) => findRule([rule], "url", origin + address.path, method)));
}
