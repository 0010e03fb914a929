import { findHome } from "../config/home.ts";
import type { ModelChoice } from "../config/models.ts";
import { configSchema } from "../config/schema.ts";
import type { Models } from "../output/rules/rule.ts";
import { questionRequest } from "../protocols/asking.ts";
import { chat } from "../protocols/chat.ts";
import { PROTOCOLS } from "../protocols/protocols.ts";
import { createLazyStore } from "../store/lazy-store.ts";
import { askAside } from "./aside.ts";
import { embed } from "./embed.ts";
import { errandTo, type Place, placeAt, usable } from "./fallbacks/places.ts";
import { HabitBook } from "./habits.ts";
import { Outages } from "./outages.ts";
import type { Relay } from "./relay.ts";
import { Runs } from "./runs.ts";
import { type Caller, Turn } from "./turn.ts";
import { createUpstream } from "./upstream.ts";

export interface StandaloneOptions {
  upstream?: URL;
  model?: string;
  apiKeyEnv?: string;
  embeddings?: ModelChoice;
}

/** The relay's way of asking, with its retries, for a check that runs outside it. Nothing is stored. */
export function standaloneModels({
  upstream,
  model,
  apiKeyEnv,
  embeddings,
}: StandaloneOptions): Models & AsyncDisposable {
  const { send, close } = createUpstream();
  const [store, config] = [createLazyStore(findHome()), configSchema.parse({})];
  const relay: Relay = {
    config: () => config,
    contracts: () => [],
    routes: () => [],
    store,
    send,
    journal: { record() {}, async flush() {}, error: () => undefined },
    habits: new HabitBook(store),
    outages: new Outages(),
    runs: new Runs(store),
    openRequests: 0,
  };

  function find(choice: ModelChoice | undefined): Place {
    const [name, baseUrl] = [choice?.model ?? model, choice?.base_url ? new URL(choice.base_url) : upstream];
    if (!name || !baseUrl) throw new Error("no model was given: pass --upstream and --model");
    const api_key_env = choice?.api_key_env ?? (choice?.base_url ? undefined : apiKeyEnv);
    const protocol = PROTOCOLS.find((one) => one.name === choice?.api) ?? chat;
    return usable(placeAt({ model: name, api_key_env }, baseUrl, protocol));
  }

  return {
    async ask(prompt, choice) {
      const place = find(choice);
      const nobody: Caller = { gone: false, congested: false, source: undefined, onHangUp: undefined, release() {} };
      const errand = errandTo(place, questionRequest(place.protocol, place.model, prompt));
      return { model: place.model, text: (await askAside(new Turn(relay, errand, nobody))).text };
    },
    embed: embeddings && (async (texts) => embed(send, embeddings, find(embeddings), texts)),
    [Symbol.asyncDispose]: async () => void (await close()),
  };
}
