import { readFileSync, statSync } from "node:fs";
import { attempt } from "../../openclaw/attempt.ts";
import { variablesIn, withVariables } from "../../openclaw/config/variables.ts";
import { queryState } from "../../openclaw/databases.ts";
import { expandHome } from "../../openclaw/install.ts";
import type { Surroundings } from "../../openclaw/routing/provider.ts";
import { asObject, asString, isObject, type JsonObject } from "../../protocols/json.ts";

const STORED = `select value, updated_at_ms as changedAt from secret_store_entries
  where scope_kind = 'team' and name = ? and deleted_at_ms is null`;

export interface Secret {
  /** Absent if it is not set, or only a command can give it. */
  value?: string;
  /** The variable that it comes from. */
  variable?: string;
  changedAt?: number;
}

/** Reads a config value that may be text with `${VARIABLES}`, or a secret reference. It runs no command. */
export function readSecret(written: unknown, { install, settings, env }: Surroundings): Secret {
  if (typeof written === "string") {
    const [, braced, variable = braced] = /^\$(?:\{([A-Z_][A-Z0-9_]*)\}|([A-Z][A-Z0-9_]*))$/.exec(written.trim()) ?? [];
    return variable ? { value: env[variable] || undefined, variable } : { value: fillIn(written, env) };
  }
  const { source, provider, id } = asObject(written);
  const name = asString(id);
  if (source === "env") return { value: env[name] || undefined, variable: name };
  if (source === "store") return queryState<Secret>(install, STORED, name)?.[0] ?? {};
  const origin = asObject(asObject(asObject(settings.secrets).providers)[asString(provider)]);
  return (source === "file" && attempt(() => readFromFile(origin, name, install.userHome))) || {};
}

/** Nothing, if a variable is not set. */
export function fillIn(text: string, env: NodeJS.ProcessEnv): string | undefined {
  return variablesIn(text).every((name) => env[name]) ? asString(withVariables(text, env)) : undefined;
}

function readFromFile({ path, mode }: JsonObject, pointer: string, userHome: string): Secret {
  const file = expandHome(asString(path), userHome) ?? "";
  const stats = statSync(file);
  // Reading a pipe would never end.
  if (!stats.isFile()) return {};
  const text = readFileSync(file, "utf8");
  const steps = pointer.split("/").slice(1);
  const step = (parent: unknown, key: string): unknown =>
    isObject(parent) || Array.isArray(parent)
      ? (parent as JsonObject)[key.replaceAll("~1", "/").replaceAll("~0", "~")]
      : undefined;
  const value = mode === "singleValue" ? text : asString(steps.reduce(step, JSON.parse(text)));
  return { value: value || undefined, changedAt: stats.mtimeMs };
}
