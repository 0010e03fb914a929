import type { Setting } from "../config/edit.ts";
import { providersOf, type Settings } from "../settings.ts";

export type Decision =
  | { provider: string; routed: false; reason: string }
  | { provider: string; routed: true; upstream: string; pins: Setting[] };

const RELAYED_APIS = ["openai-completions", "openai-responses", "anthropic-messages", "ollama"];

export function decideProviders(settings: Settings): Decision[] {
  return providersOf(settings).map(([provider, { baseUrl, api = "openai-completions", localService }]): Decision => {
    const direct = (reason: string): Decision => ({ provider, routed: false, reason });
    if (!baseUrl || !URL.canParse(baseUrl)) return direct("it has no base URL of its own");
    if (!RELAYED_APIS.includes(api)) return direct(`the relay does not speak ${api}`);
    if (localService) return direct("it has a localService of its own");
    return { provider, routed: true, upstream: baseUrl, pins: [] };
  });
}
