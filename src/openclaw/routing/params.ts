import type { AgentSettings } from "../settings.ts";

type Params = Record<string, unknown>;

/** An agent's request parameters for each of the provider's models that has any, by model id. */
export function paramsByModel(agent: AgentSettings, provider: string): [string, Params][] {
  const prefix = `${provider}/`;
  return Object.entries(agent.models ?? {}).flatMap(([ref, { params }]): [string, Params][] =>
    params && ref.toLowerCase().startsWith(prefix) ? [[ref.slice(prefix.length), params]] : [],
  );
}
