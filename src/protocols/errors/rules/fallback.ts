import { type Rule, statusIs } from "./rule.ts";

/** The words said nothing known, so the status decides. What is left after these is retried. */
export const FALLBACK_RULES: readonly Rule[] = [
  { name: "status_payment", class: "billing", when: statusIs(402) },
  { name: "status_forbidden", class: "auth", when: statusIs(403, 451) },
  // Also a wrong path, which is the provider's set-up and not this request's fault.
  { name: "status_not_found", class: "model_unavailable", when: statusIs(301, 302, 307, 308, 404, 405, 410) },
  { name: "status_too_large", class: "overflow", when: statusIs(413) },
  { name: "status_throttled", class: "rate_limit", when: statusIs(429) },
  { name: "status_timeout", class: "timeout", when: statusIs(408, 499, 504, 522, 524) },
  { name: "status_overloaded", class: "overloaded", when: statusIs(498, 503, 529) },
  { name: "status_client_error", class: "bad_request", when: ({ status }) => status >= 400 && status < 500 },
  {
    // A gateway's 500 that keeps the type of the upstream's 400.
    name: "wrapped_bad_request",
    class: "bad_request",
    words: [/^invalid request(?: error)?$|bad request error/m],
    unless: /try again|retry|重试|再试/,
    when: statusIs(500, 501, 502),
  },
];
