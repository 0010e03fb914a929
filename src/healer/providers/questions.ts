import { VERSION } from "../../config/version.ts";
import { asObject, asString, type JsonObject } from "../../protocols/json.ts";
import type { Endpoint } from "./endpoints.ts";
import { readSecret } from "./secrets.ts";

/** A request that costs nothing. */
export interface Question {
  url: URL;
  /** Whether a sound answer says that no credit is left. */
  isSpent?: (answer: JsonObject) => boolean;
}

interface Api {
  listPath(base: string): string;
  keyHeaders(key: string, host: string): Record<string, string>;
  headers?: Record<string, string>;
}

const bearer = (key: string): Record<string, string> => ({ authorization: `Bearer ${key}` });
const unversioned = (base: string): string => base.replace(/\/v1$/i, "");
const OPENAI: Api = { listPath: (base) => `${base}/models`, keyHeaders: bearer };

const APIS: Record<string, Api> = {
  "openai-completions": OPENAI,
  "openai-responses": OPENAI,
  "anthropic-messages": {
    listPath: (base) => `${unversioned(base)}/v1/models`,
    // A reseller's list is often OpenAI's, and reads only OpenAI's header.
    keyHeaders: (key, host) => ({ "x-api-key": key, ...(host !== "api.anthropic.com" && bearer(key)) }),
    headers: { "anthropic-version": "2023-06-01" },
  },
  ollama: { listPath: (base) => `${unversioned(base)}/api/tags`, keyHeaders: bearer },
  "google-generative-ai": { listPath: OPENAI.listPath, keyHeaders: (key) => ({ "x-goog-api-key": key }) },
};

const isUsedUp = (amount: unknown): boolean => typeof amount === "number" && amount <= 0;
const MOONSHOT = {
  path: "/v1/users/me/balance",
  isSpent: ({ data }: JsonObject) => isUsedUp(asObject(data).available_balance),
};

/** Vendors that tell an ordinary key what it has left. OpenRouter's list of models checks no key at all. */
const BALANCES: Record<string, { path: string; isSpent: Question["isSpent"] }> = {
  "api.deepseek.com": { path: "/user/balance", isSpent: ({ is_available }) => is_available === false },
  "api.moonshot.cn": MOONSHOT,
  "api.moonshot.ai": MOONSHOT,
  "openrouter.ai": { path: "/api/v1/key", isSpent: ({ data }) => isUsedUp(asObject(data).limit_remaining) },
};

export function knowsApi({ api }: Endpoint): boolean {
  return Object.hasOwn(APIS, api);
}

export function questionFor(endpoint: Endpoint): Question {
  const url = new URL(endpoint.url);
  const balance = Object.hasOwn(BALANCES, url.hostname) ? BALANCES[url.hostname] : undefined;
  const base = url.pathname.replace(/\/+$/, "");
  url.pathname = balance?.path ?? (knowsApi(endpoint) ? APIS[endpoint.api]?.listPath(base) : undefined) ?? base;
  return { url, isSpent: balance?.isSpent };
}

export const PLAIN_HEADERS = { accept: "application/json", "user-agent": `clawmend/${VERSION}` };

/** As the gateway would send them. Nothing, if the config adds one that cannot be read. */
export function headersFor(endpoint: Endpoint, key: string | undefined): Record<string, string> | undefined {
  const { entry, url } = endpoint;
  const api = knowsApi(endpoint) ? APIS[endpoint.api] : undefined;
  const read = (written: unknown, prefix = ""): string | undefined => {
    const { value } = readSecret(written, endpoint);
    return value === undefined || /[^ -~]/.test(value.trim()) ? undefined : prefix + value.trim();
  };
  const added = Object.entries({ ...asObject(entry.headers), ...asObject(entry.request?.headers) });
  const own = added.map(([name, written]) => [name.toLowerCase(), read(written)]);
  const { mode, token, headerName, value, prefix } = asObject(entry.request?.auth);
  const replacesKey = mode === "authorization-bearer" || mode === "header";
  if (mode === "authorization-bearer") own.push(["authorization", read(token, "Bearer ")]);
  if (mode === "header") own.push([asString(headerName).toLowerCase(), read(value, asString(prefix))]);
  if (own.some(([name = "", text]) => text === undefined || !/^[\w-]+$/.test(name))) return undefined;

  const keyHeaders = key && !replacesKey ? (entry.authHeader ? bearer(key) : api?.keyHeaders(key, url.hostname)) : {};
  return { ...PLAIN_HEADERS, ...api?.headers, ...keyHeaders, ...Object.fromEntries(own) };
}
