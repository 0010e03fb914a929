import type { EffectRule, EffectsConfig } from "../../config/schema.ts";
import { fingerprintSecrets } from "../../journal/redact.ts";
import type { Lookup, RuleLookup } from "./lookup.ts";

/** How long after an attempt its write may still land, so that an `absent` is too early to believe. */
export function settleMsOf(lookup: Lookup | undefined, effects: Pick<EffectsConfig, "rules" | "settle">): number {
  return (lookup?.kind === "rule" ? ruleOf(lookup, effects.rules)?.settle : undefined) ?? effects.settle;
}

/** The rule that a look-up came from, if it is still in the config. */
export function ruleOf({ match }: RuleLookup, rules: readonly EffectRule[]): EffectRule | undefined {
  // A webhook's rule has the secret in its URL, so `match` may have been stored with a fingerprint in its place.
  const sought = fingerprintSecrets(match);
  return rules.find(({ url, command, tool }) => fingerprintSecrets(url ?? command ?? tool ?? "") === sought);
}
