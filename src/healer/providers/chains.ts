import { resolveRef } from "../../openclaw/model-refs.ts";
import type { AgentSettings, Settings } from "../../openclaw/settings.ts";

/** The models that one agent's turns try, in order. */
export interface Chain {
  /** Of its `model` setting. */
  path: (string | number)[];
  written: NonNullable<AgentSettings["model"]>;
  /** As `provider/model`. */
  models: string[];
}

export function chainsOf(settings: Settings): Chain[] {
  const { defaults, entries = {}, list = [] } = settings.agents ?? {};
  const agents = [
    ...Object.entries(entries).map(([id, { model }]) => ({ path: ["agents", "entries", id, "model"], model })),
    ...list.map(({ model }, index) => ({ path: ["agents", "list", index, "model"], model })),
  ];
  const usesDefaults = agents.length === 0 || agents.some(({ model }) => !model);
  const shared = usesDefaults ? [{ path: ["agents", "defaults", "model"], model: defaults?.model }] : [];
  return [...shared, ...agents].flatMap(({ path, model }) => {
    const primary = primaryOf(model) ?? primaryOf(defaults?.model);
    if (!model || !primary) return [];
    const models = [primary, ...fallbacksOf(model)].map((ref) => resolveRef(settings, ref));
    return [{ path, written: model, models }];
  });
}

export function fallbacksOf(model: Chain["written"]): string[] {
  return typeof model === "string" ? [] : (model.fallbacks ?? []);
}

function primaryOf(model: AgentSettings["model"]): string | undefined {
  return typeof model === "string" ? model : model?.primary;
}
