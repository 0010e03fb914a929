import type { RouteExtras } from "../../config/routes.ts";
import { isObject } from "../../protocols/json.ts";
import { valueAt } from "../config/path.ts";
import { agentsOf } from "../settings.ts";
import { paramsByModel } from "./params.ts";
import { type Provider, StaysDirect } from "./provider.ts";

type Preferences = Record<string, unknown>;

/** `params.provider` says which hosts OpenRouter may use, often for privacy. OpenClaw sends it to openrouter.ai only. */
export function openRouterExtras({ name, entry, settings }: Provider): RouteExtras {
  const [defaults = {}, ...agents] = agentsOf(settings);
  const agentParams = agents.flatMap((agent) => [agent.params, ...paramsByModel(agent, name).map(([, own]) => own)]);
  if (agentParams.some(preferencesIn)) {
    throw new StaysDirect("one agent has a params.provider of its own, and the relay cannot tell agents apart");
  }

  const ofAgents = new Map(paramsByModel(defaults, name));
  const merged = (model: string): Preferences => {
    const own = preferencesIn(ofAgents.get(model));
    const row = entry.models?.find(({ id }) => id === model);
    const shared = preferencesIn(defaults.params);
    return { ...preferencesIn(entry.params), ...own, ...preferencesIn(row?.params), ...(own ?? shared) };
  };
  const models = ["*", ...ofAgents.keys(), ...(entry.models ?? []).map(({ id }) => id)];
  const preferences = models
    .map((model) => [model, merged(model)] as const)
    .filter(([, set]) => Object.keys(set).length > 0);
  return { vendor: "openrouter", preferences: Object.fromEntries(preferences) };
}

function preferencesIn(params: unknown): Preferences | undefined {
  const value = valueAt(params, ["provider"]);
  return isObject(value) ? value : undefined;
}
