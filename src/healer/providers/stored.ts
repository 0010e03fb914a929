import { queryAuthStores } from "../../openclaw/auth-stores.ts";
import type { Install } from "../../openclaw/install.ts";
import type { Settings } from "../../openclaw/settings.ts";
import { asObject, asString, type JsonObject, parseJson } from "../../protocols/json.ts";

interface Row {
  id: string;
  text: string;
  changedAt: number;
}

/** OpenClaw's auth stores, read once for all providers. */
export interface Stored {
  logins: { id: string; provider: string; login: JsonObject; changedAt: number }[];
  /** How each login, or a provider's key in the config, has fared. */
  usage: { id: string; stats: JsonObject }[];
  /** No store was unreadable. */
  isWhole: boolean;
}

export function readStored(install: Install, settings: Settings): Stored {
  const columns = "entry.key as id, entry.value as text, updated_at as changedAt";
  const { rows, isWhole } = queryAuthStores<Row>(install, settings, "profiles", columns);
  const logins = rows.map(({ id, text, changedAt }) => {
    const login = asObject(parseJson(text));
    return { id, provider: asString(login.provider).toLowerCase(), login, changedAt };
  });
  const usage = queryAuthStores<Row>(install, settings, "usageStats", columns).rows;
  return { logins, usage: usage.map(({ id, text }) => ({ id, stats: asObject(parseJson(text)) })), isWhole };
}
