import type { Setting } from "../config/edit.ts";
import { valueAt } from "../config/path.ts";
import { providerPath, providersOf, type Settings } from "../settings.ts";
import { BUILT_INS, HAS_CATALOG } from "./built-ins.ts";
import type { Endpoint } from "./endpoints.ts";
import type { Provider } from "./provider.ts";
import { countsAsLocal, vendorAt } from "./vendors.ts";

const ALWAYS_REPORTS_USAGE = /^(lmstudio|sglang|vllm)$/;

/** Settings that hold on to what OpenClaw chose while it still saw the provider's own address. */
export function providerPins({ id, name, entry }: Provider, endpoints: Endpoint[]): Setting[] {
  const at = providerPath(id);
  const pins: Setting[] = [];
  const builtIn = BUILT_INS.get(name);
  if (builtIn && !builtIn.catalog && !entry.baseUrl && !entry.api)
    pins.push({ path: [...at, "api"], value: builtIn.api });

  // OpenClaw trusts a loopback address only for custom endpoints, and only for chat.
  const isVendor = endpoints.some(({ upstream }) => vendorAt(upstream));
  const servesMedia = /^(openai|litellm)$/.test(name) && endpoints.some(({ upstream }) => !countsAsLocal(upstream));
  if (isVendor || servesMedia) pins.push({ path: [...at, "request", "allowPrivateNetwork"], value: true });

  // It asks a local server for token counts, and not a remote one, which may refuse the field.
  const [whole] = endpoints;
  if (whole && !HAS_CATALOG.test(name) && !ALWAYS_REPORTS_USAGE.test(name)) {
    for (const row of entry.models ?? []) {
      const path = [...at, "models", { id: row.id }];
      const { upstream } =
        endpoints.find((endpoint) => JSON.stringify(endpoint.path) === JSON.stringify(path)) ?? whole;
      const isRemoteChat =
        (row.api ?? whole.api) === "openai-completions" && !countsAsLocal(upstream) && !vendorAt(upstream);
      if (isRemoteChat && row.compat?.supportsUsageInStreaming === undefined) {
        pins.push({ path: [...path, "compat", "supportsUsageInStreaming"], value: false });
      }
    }
  }
  return pins;
}

/**
 * A `localService` makes OpenClaw take the provider for a small local model and trim its tool search. Spelling out the
 * default prevents that, but for all models, so it is left alone where one of them is meant to be trimmed.
 */
export function toolSearchPins(settings: Settings, refs: string[]): Setting[] {
  const path = ["tools", "toolSearch"];
  const hasTrimmedModel =
    refs.some((ref) => /^(ollama|lmstudio)\//i.test(ref)) ||
    providersOf(settings).some(
      ([id, { api, localService }]) => /^(ollama|lmstudio)$/i.test(id) || api === "ollama" || localService,
    ) ||
    JSON.stringify(settings.agents ?? {}).includes('"localModelLean":true');
  if (hasTrimmedModel || valueAt(settings, path) !== undefined) return [];
  return [{ path, value: { enabled: true, mode: "tools" } }];
}
