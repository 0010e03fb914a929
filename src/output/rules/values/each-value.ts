import type { Objection, PlainRule } from "../rule.ts";

/** A rule on one value holds for a list if it holds for every item. An empty list is no value. */
export function onEachValue(type: string, check: PlainRule["check"]): PlainRule {
  return {
    type,
    check(value, scene): Objection {
      if (!Array.isArray(value) || value.length === 0) return check(value, scene);
      for (const item of value) {
        const objection = check(item, scene);
        if (objection) return objection;
      }
      return undefined;
    },
  };
}
