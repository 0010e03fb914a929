import type { EffectsConfig } from "../../config/schema.ts";
import type { Lookup } from "./lookup.ts";

/** How long after an attempt its write may still land, so that an `absent` is too early to believe. */
export function settleMsOf(lookup: Lookup | undefined, effects: Pick<EffectsConfig, "settle">): number {
  return lookup?.settleMs ?? effects.settle;
}
