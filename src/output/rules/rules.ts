import { z } from "zod";
import { hint, parseWithHints } from "../contracts/hints.ts";
import { crossCheck } from "./models/cross-check.ts";
import { faithfulToSource } from "./models/faithful.ts";
import type { Rule } from "./rule.ts";
import { allowedValues } from "./text/allowed-values.ts";
import { forbiddenTerms } from "./text/forbidden-terms.ts";
import { length } from "./text/length.ts";
import { pathWithin } from "./text/path-within.ts";
import { forbiddenPattern, pattern } from "./text/pattern.ts";
import { agreesWithSource } from "./values/agrees-with-source.ts";
import { dateAfter, dateBefore, notInPast, weekday } from "./values/dates.ts";
import { numericRange, sumOf } from "./values/numbers.ts";

/** Each schema reads a rule as it is written, and gives the rule. */
const RULES = new Map<string, z.ZodType<Rule>>(
  Object.entries({
    numeric_range: numericRange,
    sum_of: sumOf,
    date_after: dateAfter,
    date_before: dateBefore,
    weekday,
    not_in_past: notInPast,
    agrees_with_source: agreesWithSource,
    allowed_values: allowedValues,
    forbidden_terms: forbiddenTerms,
    pattern,
    forbidden_pattern: forbiddenPattern,
    path_within: pathWithin,
    length,
    cross_check: crossCheck,
    faithful_to_source: faithfulToSource,
  }),
);

const OTHER_SPELLINGS = new Map([
  ["allow_list", "allowed_values"],
  ["allowlist", "allowed_values"],
  ["enum", "allowed_values"],
  ["one_of", "allowed_values"],
  ["forbidden_words", "forbidden_terms"],
  ["regex", "pattern"],
]);

/** A rule as a contract writes it. One without options may be its name alone. */
export const rule = z.unknown().transform((given, context): Rule => {
  const written: { type?: unknown } = typeof given === "string" ? { type: given } : Object(given);
  const name = String(written.type);
  const type = OTHER_SPELLINGS.get(name) ?? name;
  const schema = RULES.get(type);
  if (schema) return parseWithHints(schema, { ...written, type }, context);
  const message =
    written.type === undefined
      ? "is missing; a rule is written { type: numeric_range, min: 0 }"
      : `unknown rule "${name}"; ${hint(name, [...RULES.keys()])}`;
  context.addIssue({ code: "custom", path: ["type"], message });
  return z.NEVER;
});
