import type { Objection, PlainRule } from "../rule.ts";

/** A rule on one value holds for a list if it holds for every item. */
export function onEachValue(type: string, check: PlainRule["check"]): PlainRule {
  return {
    type,
    check(value, scene): Objection {
      if (!Array.isArray(value)) return check(value, scene);
      for (const item of value) {
        const objection = check(item, scene);
        if (objection) return objection;
      }
      return undefined;
    },
  };
}
