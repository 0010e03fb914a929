import { globSync } from "node:fs";
import { agentsOf } from "../settings.ts";
import type { Provider } from "./provider.ts";

const OWN_RUNTIME = /^(openclaw|pi)$/;
const UNDECIDED = /^(auto|default)$/;
const CODEX_FOLDERS = ["extensions/codex", "npm/node_modules/@openclaw/codex", "npm/*/*/node_modules/@openclaw/codex"];

/** Another runtime makes its own model calls, and re-pointing its provider would break it or switch it off. */
export function whyRuntimeWouldChange(provider: Provider): string | undefined {
  const { name, entry, settings } = provider;
  const byRef = agentsOf(settings).flatMap(({ models }) => Object.entries(models ?? {}));
  const policies = [
    entry,
    ...(entry.models ?? []),
    ...byRef.filter(([ref]) => ref.toLowerCase().startsWith(`${name}/`)).map(([, policy]) => policy),
  ];
  const other = policies
    .map(({ agentRuntime }) => agentRuntime?.id)
    .find((id) => id && !OWN_RUNTIME.test(id) && !UNDECIDED.test(id));
  if (other) return `it runs on the ${other} runtime, which makes its own model calls`;
  if (name !== "openai" || !codexIsInstalled(provider) || keepsCodexOut(provider)) return undefined;
  return (
    "OpenClaw may run it on the Codex harness, which routing would switch off. To route it, set " +
    'models.providers.openai.agentRuntime.id to "openclaw"'
  );
}

function codexIsInstalled({ settings: { plugins }, install }: Provider): boolean {
  if (plugins?.entries?.codex?.enabled === false || plugins?.deny?.includes("codex")) return false;
  return plugins?.entries?.codex !== undefined || globSync(CODEX_FOLDERS, { cwd: install.stateDir }).length > 0;
}

/** Only a choice for the whole provider counts, since our settings apply to all of its models. */
function keepsCodexOut({ entry, settings }: Provider): boolean {
  const policies = [entry, settings.agents?.defaults?.models?.["openai/*"]];
  return (
    policies.some((policy) => OWN_RUNTIME.test(policy?.agentRuntime?.id ?? "")) ||
    entry.timeoutSeconds !== undefined ||
    (entry.baseUrl !== undefined && !entry.baseUrl.includes("api.openai.com"))
  );
}
