import type { UserErrorRule } from "../../config/schema.ts";
import type { ProviderErrorClass } from "../../journal/event.ts";
import { type Evidence, readEvidence } from "./evidence.ts";
import { matchesRule, type Rule } from "./rules/rule.ts";
import { RULES } from "./rules/table.ts";
import { header, namedWaitMs } from "./wait.ts";

export type Verdict = "retry" | "switch" | "fail";

export interface ProviderError {
  /** 200 for an error in a stream, or in a reply that claims success. */
  status: number;
  headers: Record<string, string | string[] | undefined>;
  body: string;
  host: string;
}

export interface Classification {
  verdict: Verdict;
  class: ProviderErrorClass;
  /** A rule's name, never text from the body: it goes to the journal. */
  rule: string;
  /** The wait that the provider named. */
  waitMs?: number;
  countsRefusals?: true;
}

const LONGEST_WAIT_MS = 10 * 60_000;
const MAX_RAW_MATCH_CHARS = 8000;

const VERDICTS: Record<ProviderErrorClass, Verdict> = {
  rate_limit: "retry",
  overloaded: "retry",
  server_error: "retry",
  timeout: "retry",
  bad_generation: "retry",
  auth: "switch",
  billing: "switch",
  quota: "switch",
  model_unavailable: "switch",
  bad_request: "fail",
  overflow: "fail",
  content_policy: "fail",
};

/** The class for a user's verdict that overrules the built-in one. */
const PLAIN_CLASSES: Record<Verdict, ProviderErrorClass> = {
  retry: "server_error",
  switch: "model_unavailable",
  fail: "bad_request",
};

const UNRECOGNISED: Rule = { name: "unrecognised", class: "server_error" };

export function classifyError(
  error: ProviderError,
  userRules: readonly UserErrorRule[],
  nowMs: number,
): Classification {
  // Bedrock names the kind of error only in a header.
  const evidence = readEvidence(error.status, error.body, header(error.headers, "x-amzn-errortype"));
  const builtIn = classifyBuiltIn(evidence, namedWaitMs(error.headers, evidence, nowMs));
  const index = userRules.findIndex((rule) => matchesUserRule(rule, error, evidence));
  const userRule = userRules[index];
  return userRule ? overrule(builtIn, userRule.verdict, userRule.name ?? `error_rules[${index}]`, evidence) : builtIn;
}

function classifyBuiltIn(evidence: Evidence, waitMs: number | undefined): Classification {
  const rule = RULES.find((candidate) => matchesRule(candidate, evidence, waitMs)) ?? UNRECOGNISED;
  const found: Classification = { verdict: VERDICTS[rule.class], class: rule.class, rule: rule.name };
  if (rule.countsRefusals) found.countsRefusals = true;
  if (waitMs === undefined || found.verdict === "fail") return found;
  if (found.verdict === "switch" || waitMs <= LONGEST_WAIT_MS) return { ...found, waitMs };
  const longWaitClass = rule.class === "rate_limit" ? "quota" : "model_unavailable";
  return { verdict: "switch", class: longWaitClass, rule: "long_wait", waitMs };
}

function matchesUserRule({ status, host, match }: UserErrorRule, error: ProviderError, evidence: Evidence): boolean {
  if (status && !status.includes(error.status) && !status.includes(evidence.status)) return false;
  if (host && !isWithinDomain(error.host, host)) return false;
  if (!match || match.matcher(evidence.said).find()) return true;
  // A pattern copied from a body may span its JSON, which is safe to search only when it quotes no prompt.
  return !evidence.echoes && match.matcher(error.body.slice(0, MAX_RAW_MATCH_CHARS)).find();
}

function isWithinDomain(host: string, domain: string): boolean {
  return `.${host}`.toLowerCase().endsWith(`.${domain.replace(/^\*?\./, "")}`.toLowerCase());
}

function overrule(builtIn: Classification, verdict: Verdict, rule: string, { status }: Evidence): Classification {
  if (verdict === builtIn.verdict) return { ...builtIn, rule };
  const limitClass = verdict === "retry" ? "rate_limit" : "quota";
  const isLimit = verdict !== "fail" && (status === 429 || builtIn.class === "rate_limit" || builtIn.class === "quota");
  const overruled: Classification = { verdict, class: isLimit ? limitClass : PLAIN_CLASSES[verdict], rule };
  // A user who asks for retries despite a wait of hours does not believe that wait.
  const { waitMs } = builtIn;
  return verdict === "retry" && waitMs !== undefined && waitMs <= LONGEST_WAIT_MS
    ? { ...overruled, waitMs }
    : overruled;
}
