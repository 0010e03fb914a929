import { brief } from "../../rules/models/ask.ts";
import { compareValues } from "../../values/compare.ts";
import type { Contradiction, ReadSubject } from "./contradiction.ts";

const LONGEST_VALUE = 40;

/**
 * A figure that is given twice, with different values. Where several labels recur, or headings part the two, the text is
 * a series of records, such as a list of tasks with an owner each.
 */
export function conflictingFields({ prose, fields, notation, now }: ReadSubject): Contradiction[] {
  const conflicts = [...fields].flatMap(([name, [first, ...others]]) => {
    if (name.includes("[") || others.length !== 1) return [];
    return compareValues(first, others[0], notation, now) === "different" ? { name, values: [first, others[0]] } : [];
  });
  const isSeries = conflicts.length > 1 || [...fields].some(([name, { length }]) => length > 2 && !name.includes("["));
  return conflicts.flatMap(({ name, values }) => {
    const [a = "", b = ""] = values.map((value) => brief(value));
    const isFigure = [a, b].every((value) => value.length <= LONGEST_VALUE && /\d/.test(value));
    const between = prose.slice(prose.indexOf(a), prose.lastIndexOf(b));
    const isParted = /^(?:#|\||\*\*[^:：\n]+\*\*$|\d+[.、]|[^:：\n]{1,40}[:：]$)/m.test(between);
    if (isSeries || isParted || !isFigure) return [];
    return {
      isCertain: false,
      en: `${name} is given as both ${a} and ${b}`,
      zh: `${name} 既写作 ${a}，又写作 ${b}`,
    };
  });
}
