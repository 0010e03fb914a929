import type { ProviderErrorClass } from "../../../journal/event.ts";
import type { Evidence } from "../evidence.ts";

/** Any one of `words` or `codes` is enough. A rule with neither matches on `when` alone. */
export interface Rule {
  name: string;
  class: ProviderErrorClass;
  /** Tested on `Evidence.words`. Repetition must be bounded, since the provider chooses the text. */
  words?: readonly RegExp[];
  codes?: readonly number[];
  /** Refused requests may count against this limit too, so it is asked less often. */
  countsRefusals?: true;
  unless?: RegExp;
  when?: (evidence: Evidence, waitMs: number | undefined) => boolean;
}

export function matchesRule(rule: Rule, evidence: Evidence, waitMs: number | undefined): boolean {
  const named =
    (!rule.words && !rule.codes) ||
    rule.words?.some((pattern) => pattern.test(evidence.words)) ||
    rule.codes?.some((code) => evidence.codes.includes(code));
  return Boolean(named) && !rule.unless?.test(evidence.words) && (rule.when?.(evidence, waitMs) ?? true);
}

export function statusIs(...statuses: number[]): (evidence: Evidence) => boolean {
  return ({ status }) => statuses.includes(status);
}

export function statusIsNot(...statuses: number[]): (evidence: Evidence) => boolean {
  return ({ status }) => !statuses.includes(status);
}
