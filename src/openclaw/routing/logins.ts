import { queryAuthStores } from "../auth-stores.ts";
import type { Install } from "../install.ts";
import type { Settings } from "../settings.ts";
import type { Login, Provider } from "./provider.ts";

/** Only each login's provider and kind, so that no credential enters this process's own data. */
const KINDS = "entry.value ->> 'provider' as provider, entry.value ->> 'type' as mode";

/** The config need not list a login, so OpenClaw's own stores are asked too. */
export function readLogins(install: Install, settings: Settings): Login[] {
  const stored = queryAuthStores<Login>(install, settings, "profiles", KINDS);
  return [...Object.values(settings.auth?.profiles ?? {}), ...stored.rows];
}

export function usesSubscription({ name, entry, env, logins }: Provider): boolean {
  const keys = name === "anthropic" ? [entry.apiKey, env.ANTHROPIC_API_KEY] : [];
  return (
    (entry.auth ?? "api-key") !== "api-key" ||
    logins.some(({ provider, mode }) => provider?.toLowerCase() === name && mode !== "api_key") ||
    keys.some((key) => typeof key === "string" && key.includes("sk-ant-oat")) ||
    (name === "anthropic" && Boolean(env.ANTHROPIC_OAUTH_TOKEN))
  );
}
