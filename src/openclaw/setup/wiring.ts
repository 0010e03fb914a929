import { type Route, routeBaseUrl } from "../../config/routes.ts";
import type { Setting } from "../config/edit.ts";
import { modelChains, modelIdsOf } from "../model-refs.ts";
import type { Routing } from "../routing/decide.ts";
import { vendorAt } from "../routing/vendors.ts";
import { type ProviderSettings, providerPath, type Settings } from "../settings.ts";

/** Time for the reply itself, once the longest hold is over. */
const REPLY_SECONDS = 48 * 60;

/** One route for each address that the provider's models use. */
export function wantedRoutes(
  { provider, endpoints, extras }: Routing,
  settings: Settings,
  holdMs: number,
): Omit<Route, "id">[] {
  const ownSeconds = settings.models?.providers?.[provider]?.timeoutSeconds;
  const withFallback = modelChains(settings).flatMap((chain) => chain.slice(0, -1));
  return [...new Set(endpoints.map(({ upstream }) => upstream))].map((upstream) => ({
    provider,
    upstream,
    timeoutSeconds: Math.ceil(holdMs / 1000 + Math.max(REPLY_SECONDS, ownSeconds ?? 0)),
    modelsWithFallback: modelIdsOf(provider, withFallback),
    ...(ownSeconds === undefined ? {} : { patienceMs: ownSeconds * 1000 }),
    ...(extras && vendorAt(upstream) ? { extras } : {}),
  }));
}

/** Each new key or row lands at the top of its parent, so they are listed from last to first. */
export function providerSettings(
  { provider, endpoints, pins }: Routing,
  routes: Route[],
  port: number,
  localService: ProviderSettings["localService"],
): Setting[] {
  const own = routes.filter((route) => route.provider === provider);
  const pointed = endpoints.toReversed().map(({ path, upstream, newRow }): Setting => {
    const baseUrl = routeBaseUrl(own.find((route) => route.upstream === upstream) as Route, port);
    return newRow ? { path, value: { ...newRow, baseUrl } } : { path: [...path, "baseUrl"], value: baseUrl };
  });
  return [
    { path: [...providerPath(provider), "localService"], value: localService },
    { path: [...providerPath(provider), "timeoutSeconds"], value: own[0]?.timeoutSeconds },
    ...pins,
    ...pointed,
  ];
}
