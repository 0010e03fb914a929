import type { FailureClass } from "../../journal/event.ts";
import type { ProxyChoice } from "../../openclaw/routing/proxy.ts";
import type { Category } from "../finding.ts";
import type { Endpoint } from "./endpoints.ts";
import { KEY_WORDS } from "./key-words.ts";
import { NETWORK_WORDS } from "./network-words.ts";
import type { Breakdown } from "./request.ts";

export const CASES = {
  "dns-failed": "network",
  "proxy-failed": "network",
  "tls-failed": "network",
  "provider-unreachable": "network",
  "key-missing": "api",
  "key-rejected": "api",
  "quota-exhausted": "api",
  "rate-limited": "api",
  "model-unavailable": "api",
  "provider-outage": "api",
} satisfies Record<string, Category>;

export type Case = keyof typeof CASES;

export const WORDS = { ...NETWORK_WORDS, ...KEY_WORDS };
export type Kind = keyof typeof WORDS;

/** Why a model cannot answer. It holds no text of the provider's, which may quote the key. */
export interface Trouble {
  kind: Kind;
  /** A status or an error code. */
  seen: string;
  /** Turns may work all the same. */
  isDoubtful?: boolean;
  proxy?: ProxyChoice;
  address?: string;
  certificate?: Breakdown["certificate"];
  /** Where the key is written. */
  place?: string;
  waitMs?: number;
  /** When a turn last failed of it. Absent if it was seen just now. */
  at?: number;
  /** OpenClaw will not use the key before then. */
  lockedUntil?: number;
}

export interface Standing {
  model: string;
  endpoint: Endpoint;
  trouble?: Trouble;
}

const KIND_OF_RULE: Record<string, Kind> = {
  region: "region",
  account_barred: "account_barred",
  model_not_allowed: "model_refused",
};

/** Those left out are the fault of one request. */
const KIND_OF_CLASS: Partial<Record<FailureClass, Kind>> = {
  auth: "key_rejected",
  billing: "no_credit",
  quota: "quota_spent",
  rate_limit: "rate_limited",
  model_unavailable: "model_refused",
  bad_request: "requests_rejected",
  overloaded: "outage",
  server_error: "outage",
  timeout: "outage",
  stall: "outage",
  connection_lost: "outage",
  unreachable: "was_unreachable",
  certificate: "was_unreachable",
  truncated: "replies_unusable",
  malformed_reply: "replies_unusable",
  empty_reply: "replies_unusable",
};

export function kindOfFailure(failure: FailureClass, rule = ""): Kind | undefined {
  return failure === "auth" && Object.hasOwn(KIND_OF_RULE, rule) ? KIND_OF_RULE[rule] : KIND_OF_CLASS[failure];
}

export function caseOf({ kind }: Trouble): Case {
  return WORDS[kind].case;
}

export function isOfNetwork(trouble: Trouble): boolean {
  return CASES[caseOf(trouble)] === "network";
}

/** It does not pass until the owner acts. */
export function isLasting(trouble: Trouble): boolean {
  return /^(?:key|quota|model)-/.test(caseOf(trouble));
}
