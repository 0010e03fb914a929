import { existsSync, globSync } from "node:fs";
import { join } from "node:path";
import { openReadOnly } from "../../store/read-only.ts";
import type { Install } from "../install.ts";
import type { Settings } from "../settings.ts";
import type { Login, Provider } from "./provider.ts";

/** The queries pick out each login's provider and kind, so that no credential enters this process's own data. */
const KINDS = "select login.value ->> 'provider' as provider, login.value ->> 'type' as mode from";
const SHARED_STORE = `${KINDS} config_machine_state, json_each(value_json, '$.profiles') as login where state_key = 'authProfiles.store'`;
const AGENT_STORE = `${KINDS} auth_profile_store, json_each(store_json, '$.profiles') as login`;

/** The config need not list a login, so OpenClaw's own stores are asked too. */
export function readLogins({ stateDir }: Install, settings: Settings): Login[] {
  const agentStores = globSync("agents/*/agent/openclaw-agent.sqlite", { cwd: stateDir });
  return [
    ...Object.values(settings.auth?.profiles ?? {}),
    ...query(join(stateDir, "state", "openclaw.sqlite"), SHARED_STORE),
    ...agentStores.flatMap((file) => query(join(stateDir, file), AGENT_STORE)),
  ];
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

/** The layout is OpenClaw's private matter. A store that cannot be read leaves the config as the only evidence. */
function query(file: string, sql: string): Login[] {
  if (!existsSync(file)) return [];
  try {
    using database = openReadOnly(file);
    return database.prepare(sql).all() as unknown as Login[];
  } catch {
    return [];
  }
}
