import { isDeepStrictEqual } from "node:util";
import type { Setting } from "../config/edit.ts";
import { valueAt } from "../config/path.ts";
import { modelChains } from "../model-refs.ts";
import { FIRST_WITH, isBefore } from "../release.ts";
import { agentsOf, providerPath, type Settings } from "../settings.ts";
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

  for (const row of ALWAYS_REPORTS_USAGE.test(name) ? [] : (entry.models ?? [])) {
    const path = [...at, "models", { id: row.id }];
    const { upstream, api } = (endpoints.find((own) => isDeepStrictEqual(own.path, path)) ?? endpoints[0]) as Endpoint;
    if (builtIn?.catalog && !entry.api && !row.api && vendorAt(upstream))
      pins.push({ path: [...path, "api"], value: api });

    // OpenClaw asks a local server for token counts, and not a remote one, which may refuse the field.
    const isRemoteChat = (row.api ?? api) === "openai-completions" && !countsAsLocal(upstream) && !vendorAt(upstream);
    // A new `compat` would hide the one that the catalog supplies.
    const mayPin = row.compat !== undefined || !HAS_CATALOG.test(name);
    if (isRemoteChat && mayPin && row.compat?.supportsUsageInStreaming === undefined) {
      pins.push({ path: [...path, "compat", "supportsUsageInStreaming"], value: false });
    }
  }
  return pins;
}

/**
 * A `localService` makes OpenClaw take the provider for a small local model, and trim its tool search. Spelling out the
 * default prevents that, but for all models, so it is left alone where the primary is meant to be trimmed.
 */
export function toolSearchPins(settings: Settings, release: string | undefined): Setting[] {
  if (isBefore(release, FIRST_WITH.localToolSearch)) return [];
  const path = ["tools", "toolSearch"];
  const primary = modelChains(settings)[0]?.[0]?.split("/")[0] ?? "";
  const entry = settings.models?.providers?.[primary];
  const isTrimmed =
    /^(ollama|lmstudio)$/i.test(primary) ||
    entry?.api === "ollama" ||
    entry?.localService !== undefined ||
    agentsOf(settings).some((agent) => valueAt(agent, ["experimental", "localModelLean"]) === true);
  const value = isBefore(release, FIRST_WITH.toolSearchByDefault) ? false : { enabled: true, mode: "tools" };
  return isTrimmed || valueAt(settings, path) !== undefined ? [] : [{ path, value }];
}
