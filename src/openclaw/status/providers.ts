import { modelIdsOf, modelsInUse } from "../model-refs.ts";
import { routeOfModel, routesOfProvider } from "../route-url.ts";
import type { Decision } from "../routing/decide.ts";
import type { Settings } from "../settings.ts";

export interface ProviderStatus {
  provider: string;
  /** Whether its model calls go through the relay. */
  protected: boolean;
  /** The hosts behind its routes. */
  upstreams?: string[];
  /** It is routed, but to something that is not its relay. */
  misrouted?: boolean;
  /** Why not. */
  reason?: string;
  /** Models in use that go direct all the same. */
  directModels?: string[];
}

/** Goes by what the config says now, whatever setup would make of it. */
export function providerStatuses(decisions: Decision[], settings: Settings): ProviderStatus[] {
  return decisions.map((decision) => {
    const { provider } = decision;
    const entry = settings.models?.providers?.[provider];
    if (routesOfProvider(entry).length === 0) {
      return {
        provider,
        protected: false,
        reason: decision.routed ? "clawmend setup has not routed it yet" : decision.reason,
      };
    }
    const inUse = modelIdsOf(provider, modelsInUse(settings));
    const directModels = inUse.filter((model) => model !== "*" && !routeOfModel(entry, model));
    const upstreams = decision.routed
      ? [...new Set(decision.endpoints.map(({ upstream }) => new URL(upstream).host))]
      : [];
    return { provider, protected: true, upstreams, ...(directModels.length > 0 ? { directModels } : {}) };
  });
}
