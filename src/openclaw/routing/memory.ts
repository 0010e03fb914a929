import type { Setting } from "../config/edit.ts";
import { valueAt } from "../config/path.ts";
import { agentsOf, type Settings } from "../settings.ts";
import { type Provider, StaysDirect } from "./provider.ts";

// OpenClaw counts the embedding provider's address as part of its memory index. If that changes, memory search
// finds nothing until the index is rebuilt, so the address that memory search sees must stay as it is.

const SEARCH = ["memory", "search"];
const DEFAULT_EMBEDDER = "openai";

/** For the top level and for each agent: the providers whose own `baseUrl` its memory search uses. */
function embeddersOf(settings: Settings): string[][] {
  return [{}, ...agentsOf(settings)].map((agent) => {
    const setting = (...key: string[]): unknown =>
      valueAt(agent, [...SEARCH, ...key]) ?? valueAt(settings, [...SEARCH, ...key]);
    if (setting("enabled") === false) return [];
    const primary = setting("remote", "baseUrl") ? [] : [setting("provider") ?? DEFAULT_EMBEDDER];
    return [...primary, setting("fallback") ?? []].flat().map((id) => String(id).trim().toLowerCase());
  });
}

export function servesMemory({ name, settings }: Provider): boolean {
  return embeddersOf(settings).some((embedders) => embedders.includes(name));
}

/** Ollama's client ignores a model's own `baseUrl`, so there it is memory search that gets an address of its own. */
export function ollamaMemoryPins(provider: Provider, upstream: string): Setting[] {
  const { name, entry, settings } = provider;
  const isTheOnlyEmbedder = embeddersOf(settings).every((embedders) => embedders[0] === name);
  // OpenClaw would not send the provider's credential to an address that is no longer the provider's.
  const needsCredential = upstream.startsWith("https:") || entry.headers !== undefined;
  if (!isTheOnlyEmbedder || needsCredential) {
    throw new StaysDirect("memory search uses its address. Give memory.search.remote a baseUrl and key of its own");
  }
  return [{ path: [...SEARCH, "remote", "baseUrl"], value: upstream }];
}
