import { readRoutes } from "../../config/routes.ts";
import { attempt } from "../../openclaw/attempt.ts";
import { parseRouteUrl } from "../../openclaw/route-url.ts";
import { BUILT_INS } from "../../openclaw/routing/built-ins.ts";
import { usesSubscription } from "../../openclaw/routing/logins.ts";
import type { Provider } from "../../openclaw/routing/provider.ts";
import { whyRuntimeWouldChange } from "../../openclaw/routing/runtime.ts";
import { providersOf } from "../../openclaw/settings.ts";
import { declaredFor } from "./manifests.ts";
import type { Scene } from "./scene.ts";
import { fillIn } from "./secrets.ts";

/** One real address of a provider, and the models that are asked for there. */
export interface Endpoint extends Provider, Scene {
  url: URL;
  api: string;
  /** Where the gateway sends these calls, if that is our relay. */
  relay?: URL;
  /** As `provider/model`. */
  models: string[];
}

/** A model whose address cannot be told is left out: nothing is known against it. */
export function endpointsOf(scene: Scene, refs: string[]): Endpoint[] {
  const endpoints = new Map<string, Endpoint>();
  for (const ref of new Set(refs)) {
    const found = ref.includes("/") ? endpointOf(scene, ref) : undefined;
    if (!found) continue;
    const key = `${found.name} ${found.api} ${found.url} ${found.relay}`;
    endpoints.set(key, { ...found, models: [...(endpoints.get(key)?.models ?? []), ref] });
  }
  return [...endpoints.values()];
}

export function modelIdOf(ref: string): string {
  return ref.slice(ref.indexOf("/") + 1);
}

function endpointOf(scene: Scene, ref: string): Omit<Endpoint, "models"> | undefined {
  const name = ref.slice(0, ref.indexOf("/")).toLowerCase();
  const [id = name, entry = {}] = providersOf(scene.settings).find(([id]) => id.trim().toLowerCase() === name) ?? [];
  const provider = { ...scene, id, name, entry };
  const row = entry.models?.find((model) => model.id.toLowerCase() === modelIdOf(ref).toLowerCase());
  const own = row?.baseUrl || entry.baseUrl;
  // Another runtime, and most subscriptions, call a host of their own choice.
  if (!own && whyRuntimeWouldChange(provider)) return undefined;
  if (!own && name !== "anthropic" && usesSubscription(provider)) return undefined;

  const builtIn = BUILT_INS.get(name);
  const usual = () => builtIn ?? declaredFor(name, scene);
  const written = own || scene.env[builtIn?.baseUrlVariable ?? ""] || usual()?.baseUrl;
  const address = fillIn(written?.trim() ?? "", scene.env) ?? "";
  const api = row?.api ?? entry.api ?? usual()?.api ?? "openai-completions";

  const routed = parseRouteUrl(address);
  const route = routed && attempt(() => readRoutes(scene.patient.home))?.find(({ id }) => id === routed.id);
  const url = routed ? route && URL.parse(new URL(route.upstream).origin + routed.rest) : URL.parse(address);
  if (!url || !/^https?:$/.test(url.protocol)) return undefined;
  return { ...provider, url, api, relay: routed && new URL(address) };
}
