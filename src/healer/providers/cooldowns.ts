import { asString, type JsonObject } from "../../protocols/json.ts";
import { type Endpoint, modelIdOf } from "./endpoints.ts";
import type { Kind, Trouble } from "./trouble.ts";

const KINDS: Record<string, Kind> = {
  auth: "key_rejected",
  auth_permanent: "key_rejected",
  billing: "no_credit",
  rate_limit: "rate_limited",
  subscription_limit: "quota_spent",
  model_not_found: "model_refused",
  overloaded: "outage",
  server_error: "outage",
};

/** OpenClaw sets a key aside after it fails. This is the latest such failure, if every key of the model has one. */
export function lockOn(model: string, endpoint: Endpoint, since: number, now: number): Trouble | undefined {
  const { name, entry } = endpoint;
  const { logins, usage } = endpoint.stored;
  const inline = `inline-api-key:${name}`;
  const ids = logins.filter(({ provider }) => provider === name).map(({ id }) => id);
  // `apiKey` may only name a login.
  if (ids.length === 0 || (entry.apiKey && !ids.includes(asString(entry.apiKey)))) ids.push(inline);

  const locks = ids.map((id) => {
    const found = usage.filter((row) => row.id === id).flatMap(({ stats }) => readLock(stats, modelIdOf(model)) ?? []);
    // A success clears a login's record, and not that of a key in the config: that one counts only while it is locked.
    return found.findLast(({ at = 0, lockedUntil = 0 }) => at > since && (id !== inline || lockedUntil > now));
  });
  if (locks.includes(undefined)) return undefined;
  const [latest] = locks.toSorted((a, b) => (b?.at ?? 0) - (a?.at ?? 0));
  const lockedUntil = Math.min(...locks.map((lock) => lock?.lockedUntil ?? 0));
  return latest && { ...latest, lockedUntil: lockedUntil > now ? lockedUntil : undefined };
}

function readLock(stats: JsonObject, modelId: string): Trouble | undefined {
  const windows = ["disabled", "blocked", "cooldown"].flatMap((window) => {
    const seen = asString(stats[`${window}Reason`]);
    const kind = Object.hasOwn(KINDS, seen) ? KINDS[seen] : undefined;
    const covers = (stats[`${window}Model`] ?? modelId) === modelId;
    const lockedUntil = Number(stats[`${window}Until`]);
    return kind && covers && lockedUntil ? [{ kind, seen, lockedUntil, at: Number(stats.lastFailureAt) }] : [];
  });
  return windows.toSorted((a, b) => b.lockedUntil - a.lockedUntil)[0];
}
