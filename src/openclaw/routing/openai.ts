import type { RouteExtras } from "../../config/routes.ts";
import type { Setting } from "../config/edit.ts";
import { valueAt } from "../config/path.ts";
import { agentsOf, providerPath } from "../settings.ts";
import { BUILT_INS } from "./built-ins.ts";
import type { Endpoint } from "./endpoints.ts";
import { paramsByModel } from "./params.ts";
import { type Provider, StaysDirect } from "./provider.ts";

/** What OpenClaw assumes of api.openai.com, and of no other host. The last also keeps `store` on. */
const NATIVE_COMPAT = { supportsPromptCacheKey: true, supportsInstructions: true, supportsResponsesContinuation: true };
const HOST_BOUND_PARAMS =
  /"(service_?tier|fast_?mode(?:default)?(?!":false)|responses(?:server)?compact\w*|transport)":(?!"sse")/i;
const COMPACT_AT_SHARE = 0.7;

/** OpenClaw's Responses client looks at the host name itself, so OpenAI takes pins in the config and help from the relay. */
export function openAiParity(
  { id, name, entry, settings }: Provider,
  endpoints: Endpoint[],
): { endpoints: Endpoint[]; pins: Setting[]; extras: RouteExtras } {
  if (name !== "openai" || endpoints.some(({ api }) => api !== "openai-responses")) {
    throw new StaysDirect('api.openai.com is routed only as the provider "openai", on the openai-responses API');
  }
  const ofAgents = agentsOf(settings).map((agent) => [
    agent.params,
    paramsByModel(agent, name),
    { fastModeDefault: agent.fastModeDefault },
  ]);
  const param = HOST_BOUND_PARAMS.exec(JSON.stringify([ofAgents, entry]))?.[1];
  if (param) throw new StaysDirect(`OpenClaw applies the setting ${param} only on api.openai.com itself`);

  const catalog = BUILT_INS.get("openai")?.catalog ?? [];
  const known = (model: string): (typeof catalog)[number] | undefined => catalog.find((row) => row.id === model);
  const rows = [...(entry.models ?? []), ...endpoints.flatMap(({ newRow }) => newRow ?? [])];
  const compactAt = rows.map((row) => {
    const { contextTokens, contextWindow } = { ...known(row.id), ...row };
    const budget = Math.min(contextTokens ?? Infinity, contextWindow ?? Infinity);
    return [row.id, Number.isFinite(budget) ? Math.floor(budget * COMPACT_AT_SHARE) : 80_000];
  });

  // A URL that is not OpenAI's own would be spoken to as Chat Completions.
  const pinned = (row: (typeof rows)[number]): object => ({
    api: "openai-responses",
    compat: { ...NATIVE_COMPAT, ...(known(row.id) ?? row).compat },
  });
  const pins = (entry.models ?? []).flatMap((row) =>
    Object.entries(pinned(row)).map(([key, value]) => ({
      path: [...providerPath(id), "models", { id: row.id }, key],
      value,
    })),
  );
  const search = (key: string): unknown => valueAt(settings, ["tools", "web", "search", key]);
  const hostedSearch = search("enabled") !== false && /^(auto|openai|)$/i.test(String(search("provider") ?? "").trim());
  return {
    endpoints: endpoints.map(({ newRow, ...rest }) =>
      newRow ? { ...rest, newRow: { id: newRow.id, name: newRow.name, ...pinned(newRow) } } : rest,
    ),
    pins,
    extras: { vendor: "openai", hostedSearch, compactAt: Object.fromEntries(compactAt) },
  };
}
