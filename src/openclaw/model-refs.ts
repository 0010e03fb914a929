import { agentsOf, providersOf, type Settings } from "./settings.ts";

/** Each agent's models as `provider/model`, in the order that OpenClaw tries them. The default agent comes first. */
export function modelChains(settings: Settings): string[][] {
  return agentsOf(settings).flatMap(({ model }) => {
    const chain = typeof model === "string" ? [model] : [model?.primary ?? [], model?.fallbacks ?? []].flat();
    return chain.length > 0 ? [chain.map((ref) => resolveRef(settings, ref))] : [];
  });
}

/** Every model that an agent may use, the primary first. */
export function modelsInUse(settings: Settings): string[] {
  const listed = agentsOf(settings).flatMap(({ models }) => Object.keys(models ?? {}));
  return [...new Set([...modelChains(settings).flat(), ...listed])].filter((ref) => ref.includes("/"));
}

/** The ids, without the provider, of those refs that are this provider's. */
export function modelIdsOf(provider: string, refs: string[]): string[] {
  const prefix = `${provider.toLowerCase()}/`;
  return [
    ...new Set(refs.filter((ref) => ref.toLowerCase().startsWith(prefix)).map((ref) => ref.slice(prefix.length))),
  ];
}

/** A name without a provider is an alias, or a model that only one provider lists. */
export function resolveRef(settings: Settings, written: string): string {
  const ref = written.trim();
  if (ref.includes("/")) return ref;
  const entries = agentsOf(settings).flatMap(({ models }) => Object.entries(models ?? {}));
  const aliased = entries.find(([, { alias }]) => alias?.toLowerCase() === ref.toLowerCase());
  const owners = providersOf(settings).filter(([, { models }]) => models?.some(({ id }) => id === ref));
  return aliased?.[0] ?? (owners.length === 1 ? `${owners[0]?.[0]}/${ref}` : ref);
}
