import { type Rule, statusIs } from "./rule.ts";

export const RULES: readonly Rule[] = [
  { name: "bad_generation", class: "bad_generation", words: [/tool use failed|error parsing tool call/] },
  { name: "overflow", class: "overflow", words: [/context (?:length|window|size)|prompt is too long/] },
  {
    name: "content_policy",
    class: "content_policy",
    words: [/content (?:filter|policy|exists risk)|inspection failed/],
  },
  { name: "daily_quota", class: "quota", words: [/per day|daily/] },
  { name: "minute_quota", class: "rate_limit", words: [/per minute|allocated quota exceeded/] },
  {
    name: "billing",
    class: "billing",
    words: [/insufficient (?:quota|balance)|balance is|billing not active|余额不足/],
  },
  { name: "unknown_model", class: "model_unavailable", words: [/model not found|more system memory/] },
  { name: "bad_parameter", class: "bad_request", words: [/unsupported param/] },
  { name: "overloaded", class: "overloaded", words: [/overloaded/] },
  { name: "status_auth", class: "auth", when: statusIs(401, 403) },
  { name: "status_payment", class: "billing", when: statusIs(402) },
  { name: "status_not_found", class: "model_unavailable", when: statusIs(404) },
  { name: "status_timeout", class: "timeout", when: statusIs(408, 504) },
  { name: "status_throttled", class: "rate_limit", when: statusIs(429) },
  { name: "status_client_error", class: "bad_request", when: ({ status }) => status >= 400 && status < 500 },
];
