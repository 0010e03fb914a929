import { ACCESS_RULES } from "./access.ts";
import { CONTENT_RULES } from "./content.ts";
import { FALLBACK_RULES } from "./fallback.ts";
import { LIMIT_RULES } from "./limits.ts";
import { PARAMETER_RULES } from "./parameters.ts";
import type { Rule } from "./rule.ts";
import { TRANSIENT_RULES } from "./transient.ts";

/**
 * The first match wins. Lasting causes come before passing ones, because resellers append "busy, try again later"
 * to everything, and words come before the status, because any cause can arrive under any status.
 */
export const RULES: readonly Rule[] = [
  ...CONTENT_RULES,
  ...LIMIT_RULES,
  ...ACCESS_RULES,
  ...PARAMETER_RULES,
  ...TRANSIENT_RULES,
  ...FALLBACK_RULES,
];
