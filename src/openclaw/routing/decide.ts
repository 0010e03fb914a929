import type { RouteExtras } from "../../config/routes.ts";
import type { Setting } from "../config/edit.ts";
import { modelsInUse } from "../model-refs.ts";
import { providersOf } from "../settings.ts";
import { HAS_OWN_TRANSPORT } from "./built-ins.ts";
import { type Endpoint, endpointsOf } from "./endpoints.ts";
import { usesSubscription } from "./logins.ts";
import { ollamaMemoryPins, servesMemory } from "./memory.ts";
import { whyNetworkWouldChange } from "./network.ts";
import { openAiParity } from "./openai.ts";
import { openRouterExtras } from "./openrouter.ts";
import { providerPins } from "./pins.ts";
import { type Provider, StaysDirect, type Surroundings } from "./provider.ts";
import { whyRuntimeWouldChange } from "./runtime.ts";
import { vendorAt } from "./vendors.ts";

export interface Routing {
  provider: string;
  routed: true;
  endpoints: Endpoint[];
  pins: Setting[];
  extras?: RouteExtras;
}

export type Decision = Routing | { provider: string; routed: false; reason: string };

/** One decision for each provider that the config describes or an agent uses. */
export function decideProviders(surroundings: Surroundings, pluginsBarred: boolean): Decision[] {
  const entries = providersOf(surroundings.settings);
  const described = entries.map(([id]) => id.toLowerCase());
  const used = new Set(modelsInUse(surroundings.settings).map((ref) => ref.slice(0, ref.indexOf("/")).toLowerCase()));
  for (const id of used) if (!described.includes(id)) entries.push([id, {}]);

  return entries.map(([id, entry]) => {
    try {
      return route({ ...surroundings, id, name: id.trim().toLowerCase(), entry }, pluginsBarred);
    } catch (error) {
      if (error instanceof StaysDirect) return { provider: id, routed: false, reason: error.message };
      throw error;
    }
  });
}

function route(provider: Provider, pluginsBarred: boolean): Routing {
  const { id, name, entry } = provider;
  refuseIf(HAS_OWN_TRANSPORT.test(name) && "its plugin has a transport of its own, which the relay has no parity with");
  refuseIf(usesSubscription(provider) && "it signs in with a subscription or a token, not an API key");
  refuseIf(whyRuntimeWouldChange(provider));
  refuseIf(entry.localService && "its localService starts the model's server, and a provider has only one");

  const endpoints = endpointsOf(provider);
  for (const { upstream, api } of endpoints) refuseIf(whyNetworkWouldChange(provider, upstream, api));
  const classes = endpoints.flatMap(({ upstream }) => vendorAt(upstream)?.endpointClass ?? []);
  refuseIf(
    classes.length > 0 && pluginsBarred && "keeping the vendor's extras takes a plugin, and plugins.enabled is false",
  );

  const [first] = endpoints;
  const memoryPins =
    first?.api === "ollama" && servesMemory(provider) ? ollamaMemoryPins(provider, first.upstream) : [];
  const pins = [...providerPins(provider, endpoints), ...memoryPins];
  const routing: Routing = { provider: id, routed: true, endpoints, pins };
  if (classes.includes("openai-public")) {
    refuseIf(classes.length < endpoints.length && "only some of its models are on api.openai.com");
    const parity = openAiParity(provider, endpoints);
    return { ...routing, ...parity, pins: [...routing.pins, ...parity.pins] };
  }
  return name === "openrouter" && classes.includes("openrouter")
    ? { ...routing, extras: openRouterExtras(provider) }
    : routing;
}

function refuseIf(reason: string | false | undefined): void {
  if (reason) throw new StaysDirect(reason);
}
