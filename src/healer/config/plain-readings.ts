import { isLoopback } from "../../config/addresses.ts";
import { nearest } from "./spelling.ts";
import { booleanOf } from "./values.ts";

const ALL_INTERFACES = ["0.0.0.0", "::", "[::]", "*"];
/** As a token, such a word would be easy to guess. */
const AUTH_WORDS = ["password", "trusted-proxy", "required", "tailscale", "anonymous"];
const SHORTEST_TOKEN = 8;

const PADDING = String.raw`(?:[\s\p{Cf}]|(?=\P{ASCII})[\p{P}\p{S}])+`;
const PADDED = new RegExp(`^${PADDING}|${PADDING}$`, "gu");
const BARE_HOST = /^(localhost|[\w-]+(?:\.[\w-]+)+|\[[\da-f:]+\]|[\w-]+(?=:))(?::\d+)?(?:\/|$)/i;
const PUBLIC_NAME = /\.(?!(local|localhost|localdomain|lan|home|internal|arpa|svc)$)[a-z]{2,}$/i;

export const BASE_URL = /^models\.providers\..+\.baseUrl$/;

const READERS: [RegExp, (value: unknown) => unknown[]][] = [
  [/^gateway\.bind$/, bindModes],
  [/^gateway\.auth$/, tokenLogins],
  [/^agents\.(defaults|(entries|list)\.[^.]+)\.sandbox$/, sandboxes],
  [BASE_URL, addresses],
];

/** What a guarded setting says, spelt as OpenClaw wants it. `name` is its keys, joined with dots. */
export function plainReadingsOf(name: string, value: unknown): unknown[] {
  return READERS.find(([at]) => at.test(name))?.[1](value) ?? [];
}

function bindModes(value: unknown): string[] {
  const host = typeof value === "string" ? value.trim() : "";
  return isLoopback(host) || host === "::1" ? ["loopback"] : ALL_INTERFACES.includes(host) ? ["lan", "loopback"] : [];
}

function tokenLogins(token: unknown): object[] {
  const isToken =
    typeof token === "string" &&
    token.length >= SHORTEST_TOKEN &&
    !/\s|^[[{]/.test(token) &&
    booleanOf(token) === undefined &&
    nearest(token, AUTH_WORDS).length === 0;
  return isToken ? [{ mode: "token", token }] : [];
}

function sandboxes(value: unknown): object[] {
  const isOn = booleanOf(value);
  return isOn === undefined ? [] : [{ mode: isOn ? "all" : "off" }];
}

/** None for a sound address, or for one that is not HTTP's. A key never goes to a public name in the clear. */
function addresses(value: unknown): string[] {
  if (typeof value !== "string" || value.includes("${")) return [];
  const isUrl = (text: string): boolean => /^https?:/i.test(text) && URL.canParse(text);
  const bare = value.replace(PADDED, "");
  const text = isUrl(bare) ? bare : bare.normalize("NFKC");
  if (isUrl(text)) return text === value ? [] : [text];
  const host = BARE_HOST.exec(text)?.[1];
  if (!host) return [];
  const schemes = isLoopback(host) ? ["http"] : PUBLIC_NAME.test(host) ? ["https"] : ["https", "http"];
  return schemes.map((scheme) => `${scheme}://${text}`).filter(isUrl);
}
