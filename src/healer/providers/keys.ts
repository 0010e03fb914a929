import { isLocalHost } from "../../config/addresses.ts";
import { BUILT_INS, HAS_CATALOG, HAS_OWN_TRANSPORT } from "../../openclaw/routing/built-ins.ts";
import { usesSubscription } from "../../openclaw/routing/logins.ts";
import { whyRuntimeWouldChange } from "../../openclaw/routing/runtime.ts";
import { asObject, asString } from "../../protocols/json.ts";
import type { Endpoint } from "./endpoints.ts";
import { declaredFor } from "./manifests.ts";
import { readSecret, type Secret } from "./secrets.ts";

export interface Key extends Secret {
  /** Where it is written, for the owner: a config key, a variable or a login's id. */
  place: string;
}

export interface Keys {
  /** Those that are surely meant for this address. */
  usable: (Key & { value: string })[];
  /** The gateway may have a credential besides, so a refusal of these proves no fault. */
  mayHaveOthers: boolean;
  /** It needs a key and has none. This names where one was expected. */
  missingFrom?: string;
}

/** OpenClaw's placeholders for a credential that is kept elsewhere, or that is not needed. */
const MARKER = /^(?:oauth:|secretref-|AWS_|\w+-(?:local|oauth)$|codex-app-server$|gcp-vertex-credentials$)/;
const SENDS_PLAIN_KEY = /^(?:google|x-?ai|together)$/;

/**
 * Of the config, the auth store and the environment, only the first that has a key is used: a vendor's key in the
 * shell is not meant for a reseller that the config gives a key of its own.
 */
export function keysOf(endpoint: Endpoint): Keys {
  const { name, entry, env, envSource, url } = endpoint;
  if (HAS_OWN_TRANSPORT.test(name) && !SENDS_PLAIN_KEY.test(name)) return { usable: [], mayHaveOthers: true };
  const declared = declaredFor(name, endpoint);
  const variables = declared?.variables ?? (BUILT_INS.has(name) ? [`${name.toUpperCase()}_API_KEY`] : []);
  const stored = storedKeys(endpoint, declared?.loginName);
  const namesLogin = stored.some(({ place }) => place === entry.apiKey);
  const sources = [
    entry.apiKey && !namesLogin ? [configuredKey(endpoint)] : [],
    stored,
    variables
      .filter((variable) => env[variable])
      .map((variable) => ({ value: env[variable], variable, place: variable })),
  ].map((keys) => keys.map(tidy));
  const all = sources.flat();
  const usable = (sources.find((keys) => keys.length > 0) ?? []).filter(isPlainKey);

  const signsInOtherwise =
    !endpoint.stored.isWhole ||
    usesSubscription(endpoint) ||
    whyRuntimeWouldChange(endpoint) !== undefined ||
    Boolean(url.username || url.search);
  const isCustom = !declared && !BUILT_INS.has(name) && !HAS_CATALOG.test(name) && !HAS_OWN_TRANSPORT.test(name);
  const mayHaveOthers =
    signsInOtherwise ||
    all.some(({ value }) => !usable.some((key) => key.value === value)) ||
    (envSource === "guess" && usable.some(({ variable }) => variable)) ||
    (all.length === 0 && !isCustom && !(variables.length > 0 && knowsEveryVariable(endpoint)));
  const needsNone = isLocalHost(url.hostname) || entry.headers || entry.request?.auth || declared?.hasOwnLogin;
  const missingFrom = signsInOtherwise || needsNone ? undefined : whereMissing(endpoint, all, variables, isCustom);
  return { usable, mayHaveOthers, missingFrom };
}

function whereMissing(endpoint: Endpoint, [first]: Key[], variables: string[], isCustom: boolean): string | undefined {
  const { id, entry, patient, relay } = endpoint;
  // OpenClaw asks no key for the relay's address, and without its package no provider is surely custom.
  if (!first && isCustom) return patient.openclaw && !relay ? `models.providers.${id}.apiKey` : undefined;
  if (!knowsEveryVariable(endpoint)) return undefined;
  if (!first) return variables.findLast((variable) => variable.endsWith("_API_KEY"));
  // An unset `${VARIABLE}` is the config probe's finding.
  return typeof entry.apiKey === "object" && !first.value ? first.variable : undefined;
}

function configuredKey(endpoint: Endpoint): Key {
  const { id, entry, env } = endpoint;
  // OpenClaw reads the bare name of a vendor's variable as that variable.
  const [named] = /^[A-Z][A-Z0-9_]*_(?:API_KEY|TOKEN)$/.exec(asString(entry.apiKey).trim()) ?? [];
  const secret = named ? { value: env[named], variable: named } : readSecret(entry.apiKey, endpoint);
  return { ...secret, place: secret.variable ?? `models.providers.${id}.apiKey` };
}

function storedKeys(endpoint: Endpoint, loginName: string | undefined): Key[] {
  const { name, entry, stored } = endpoint;
  return stored.logins.flatMap(({ id, provider, login: { type, key, keyRef }, changedAt }) => {
    if (provider !== name && provider !== loginName) return id === entry.apiKey ? [{ place: id }] : [];
    return [{ changedAt, ...(type === "api_key" && readSecret(keyRef ?? key, endpoint)), place: id }];
  });
}

/** As OpenClaw does: a pasted key often carries a line break or a full-width character. */
function tidy(key: Key): Key {
  return { ...key, value: key.value?.replace(/[^ -~\u00a0-\u00ff]/g, "").trim() };
}

function isPlainKey(key: Key): key is Key & { value: string } {
  const { value, place } = key;
  return Boolean(value) && !MARKER.test(value ?? "") && !place.includes("OAUTH") && !value?.startsWith("sk-ant-oat");
}

function knowsEveryVariable({ envSource, settings, env }: Endpoint): boolean {
  const importsShell = asObject(asObject(settings.env).shellEnv).enabled === true || env.OPENCLAW_LOAD_SHELL_ENV;
  return (envSource === "process" || envSource === "shell") && !importsShell;
}
