import { setTimeout as sleep } from "node:timers/promises";
import { isLocalHost, isLoopback } from "../../config/addresses.ts";
import { loadConfig } from "../../config/load.ts";
import { HEALTH_PATH } from "../../config/routes.ts";
import { attempt } from "../../openclaw/attempt.ts";
import { environmentProxy } from "../../openclaw/routing/proxy.ts";
import { isRelayService } from "../../openclaw/setup/local-service.ts";
import { readAnswer, unlistedModel } from "./answers.ts";
import type { Endpoint } from "./endpoints.ts";
import { type Key, type Keys, keysOf } from "./keys.ts";
import { readBreakdown } from "./layers.ts";
import { headersFor, knowsApi, PLAIN_HEADERS, questionFor } from "./questions.ts";
import { type Answer, get } from "./request.ts";
import { isOfNetwork, type Kind, type Standing, type Trouble } from "./trouble.ts";
import { type Way, wayTo } from "./way.ts";

const MOST_KEYS = 4;
const PAUSE_MS = 250;
/** One reset or one 503 happens to a sound provider too. */
const ASKED_TWICE: Kind[] = ["cut_off", "handshake_cut", "outage", "dns_silent", "proxy_stuck"];

interface Outcome {
  trouble?: Trouble;
  answer?: Answer;
}

/** Asks one address, free of charge. A model of which nothing could be learned is left out. */
export async function visit(endpoint: Endpoint, signal: AbortSignal): Promise<Standing[]> {
  const { url, entry, envSource } = endpoint;
  const way = wayTo(url, endpoint);
  const keys = keysOf(endpoint);
  if (!way || keys.missingFrom) return [];
  const [outcome, onWayToRelay, shellProxy] = await Promise.all([
    askWithKeys(endpoint, keys, way, signal),
    troubleOnWayToRelay(endpoint, signal),
    betterProxyInShell(endpoint, way, signal),
  ]);
  let trouble = onWayToRelay ?? outcome.trouble;
  if (!trouble && !outcome.answer) return [];

  if (trouble && isOfNetwork(trouble) && !trouble.certificate) {
    // OpenClaw starts this server itself, when a turn needs it.
    if (entry.localService && !isRelayService(entry.localService)) return [];
    if (shellProxy && !onWayToRelay) trouble = { kind: "proxy_not_inherited", seen: trouble.seen, proxy: shellProxy };
  }
  const dependsOnVariables = trouble?.proxy || trouble?.certificate || !isLoopback(url.hostname);
  if (trouble && isOfNetwork(trouble) && envSource === "guess" && dependsOnVariables) {
    trouble = { ...trouble, isDoubtful: true };
  }
  return endpoint.models.map((model) => ({
    model,
    endpoint,
    trouble: trouble ?? (outcome.answer && unlistedModel(outcome.answer, model, endpoint)),
  }));
}

/** OpenClaw moves on from a key that fails, so one that works is enough. */
async function askWithKeys(endpoint: Endpoint, keys: Keys, way: Way, signal: AbortSignal): Promise<Outcome> {
  const tried = knowsApi(endpoint) ? keys.usable.slice(0, MOST_KEYS) : [];
  const outcomes = await Promise.all(
    (tried.length > 0 ? tried : [undefined]).map(async (key) => {
      const first = await ask(endpoint, key, way, signal);
      if (!first.trouble || !ASKED_TWICE.includes(first.trouble.kind) || signal.aborted) return first;
      await sleep(PAUSE_MS);
      const second = await ask(endpoint, key, way, signal);
      return second.trouble?.seen === "timeout" ? first : second;
    }),
  );
  const { trouble, answer } = outcomes.find((outcome) => !outcome.trouble) ?? outcomes[0] ?? {};
  if (!trouble || isOfNetwork(trouble) || trouble.kind === "outage" || trouble.kind === "region") {
    return { trouble, answer };
  }
  const hasOthers = keys.mayHaveOthers || tried.length < keys.usable.length;
  if (tried.length > 0) return { trouble: { ...trouble, isDoubtful: trouble.isDoubtful || hasOthers }, answer };
  // It was asked without a key, which says nothing of one that the gateway has.
  const { id, entry } = endpoint;
  if (hasOthers || !knowsApi(endpoint)) return { answer };
  if (trouble.kind !== "key_rejected" || entry.headers || entry.request) return { trouble, answer };
  return { trouble: { ...trouble, kind: "key_missing", place: `models.providers.${id}.apiKey` }, answer };
}

async function ask(endpoint: Endpoint, key: Key | undefined, way: Way, signal: AbortSignal): Promise<Outcome> {
  const question = questionFor(endpoint);
  const headers = headersFor(endpoint, key?.value);
  const answer = await get(question.url, headers ?? PLAIN_HEADERS, way, signal);
  if (!answer) return {};
  if ("layer" in answer) return { trouble: readBreakdown(answer, endpoint, way.proxy) };
  if (!headers) return { answer };
  const rules = attempt(() => loadConfig(endpoint.patient.home).relay.error_rules) ?? [];
  const trouble = readAnswer(answer, question, endpoint, rules);
  return { answer, trouble: trouble && { ...trouble, place: key?.place } };
}

/** With HTTP_PROXY set and loopback not exempt, the gateway reaches even our relay through the proxy. */
async function troubleOnWayToRelay(endpoint: Endpoint, signal: AbortSignal): Promise<Trouble | undefined> {
  const url = endpoint.relay && new URL(HEALTH_PATH, endpoint.relay);
  const way = url && wayTo(url, endpoint);
  if (!url || !way?.proxy) return undefined;
  const answer = await get(url, PLAIN_HEADERS, way, signal);
  return answer && "layer" in answer && answer.hop === "proxy" ? readBreakdown(answer, endpoint, way.proxy) : undefined;
}

/** This shell's proxy, if the gateway lacks it and it does reach the provider. No key goes through it. */
async function betterProxyInShell(endpoint: Endpoint, way: Way, signal: AbortSignal): Promise<Way["proxy"]> {
  const { url, patient } = endpoint;
  const proxy = environmentProxy(url.href, patient.env);
  if (!proxy || way.proxy || isLocalHost(url.hostname)) return undefined;
  const answer = await get(new URL(url.origin), PLAIN_HEADERS, { ...way, proxy }, signal);
  return answer && "status" in answer && answer.status < 500 ? proxy : undefined;
}
