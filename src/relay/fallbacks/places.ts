import type { ModelChoice } from "../../config/models.ts";
import { credentialHeaders, pathOf } from "../../protocols/asking.ts";
import type { JsonObject } from "../../protocols/json.ts";
import type { Protocol } from "../../protocols/protocol.ts";
import { PROTOCOLS } from "../../protocols/protocols.ts";
import { readRequest } from "../../protocols/request.ts";
import { type Headers, withoutCredential } from "../headers.ts";
import { type Target, targetAt } from "../targets.ts";
import type { Errand, Turn } from "../turn.ts";

const KEY_WITHOUT_PROVIDER = {
  code: "key_without_provider",
  message: "api_key_env needs a base_url, or a model written as provider/model",
};

/** Where a model is, and how it is asked. */
export interface Place {
  /** `provider/model`. */
  ref: string;
  model: string;
  protocol: Protocol;
  target: Target;
  baseUrl: URL;
  path: string;
  headers: Headers;
  /** It is with another of OpenClaw's providers, whose key and protocol only OpenClaw has. */
  isOpenClaws: boolean;
  /** Why it must not be asked. */
  problem?: { code: string; message: string };
}

export function usable(place: Place): Place {
  if (place.problem) throw new Error(`${place.ref}: ${place.problem.message}`);
  return place;
}

/** The client's credential goes to the upstream that it was meant for, and to no other. */
export function placeOf(choice: ModelChoice, turn: Turn): Place {
  const { target, request, relay, facts, fromOpenClaw } = turn;
  const protocol = PROTOCOLS.find(({ name }) => name === choice.api) ?? request.protocol;
  if (choice.base_url) return placeAt(choice, new URL(choice.base_url), protocol);

  const { model: written } = choice;
  const isOwn = facts?.candidates.includes(`${target.provider}/${written}`);
  const ref = (!isOwn && facts?.candidates.find((one) => one.slice(one.indexOf("/") + 1) === written)) || written;
  const route = fromOpenClaw ? relay.routes().find(({ provider }) => ref.startsWith(`${provider}/`)) : undefined;
  const model = route ? ref.slice(route.provider.length + 1) : written;
  // OpenClaw's requests go to several providers, and a bare name would take the key to each.
  const isAstray = choice.api_key_env !== undefined && fromOpenClaw && !(route && ref === written);
  const problem = isAstray ? KEY_WITHOUT_PROVIDER : problemWithKey(choice);
  if (route && route.provider !== target.provider) {
    const place = placeAt({ ...choice, model }, new URL(route.upstream), protocol);
    const isOpenClaws = choice.api_key_env === undefined;
    return { ...place, ref, target: { ...place.target, provider: route.provider }, isOpenClaws, problem };
  }

  const here = placeOfTurn(turn);
  const ownKey = choice.api_key_env && { ...withoutCredential(here.headers), ...keyHeaders(choice, protocol) };
  const path = protocol === request.protocol ? here.path : pathOf(protocol, here.baseUrl);
  return {
    ...here,
    ref: `${target.provider}/${model}`,
    model,
    protocol,
    path,
    headers: ownKey || here.headers,
    problem,
  };
}

export function placeOfTurn({ errand, model: ref }: Turn): Place {
  const { target, outgoing, request } = errand;
  const [{ model, protocol }, { origin, path, headers }] = [request, outgoing];
  const baseUrl = new URL(origin + path);
  baseUrl.pathname = baseUrl.pathname.replace(protocol.path, "");
  return { ref, model, protocol, target, baseUrl, path, headers, isOpenClaws: false };
}

export function placeAt(choice: ModelChoice, baseUrl: URL, protocol: Protocol): Place {
  const [{ model }, target] = [choice, targetAt(baseUrl)];
  const headers = {
    "content-type": "application/json",
    "accept-encoding": "identity",
    ...keyHeaders(choice, protocol),
  };
  const path = pathOf(protocol, baseUrl);
  const [ref, problem] = [`${target.provider}/${model}`, problemWithKey(choice)];
  return { ref, model, protocol, target, baseUrl, path, headers, isOpenClaws: false, problem };
}

function problemWithKey({ api_key_env }: ModelChoice): Place["problem"] {
  if (!api_key_env || process.env[api_key_env]?.trim()) return undefined;
  return { code: `key_not_set:${api_key_env}`, message: `${api_key_env} is not set` };
}

function keyHeaders({ api_key_env }: ModelChoice, protocol: Protocol): Headers {
  return credentialHeaders(protocol, (api_key_env && process.env[api_key_env]?.trim()) || undefined);
}

export function errandTo({ target, path, headers, protocol }: Place, json: JsonObject): Errand {
  const { origin, host } = target;
  const outgoing = { origin, host, path, method: "POST", headers, body: Buffer.from(JSON.stringify(json)) };
  return { target, outgoing, request: readRequest(protocol, json) };
}
