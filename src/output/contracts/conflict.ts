import { isDeepStrictEqual } from "node:util";
import type { Problem } from "../judgement.ts";
import type { Notation } from "../rules/rule.ts";
import { shown } from "../rules/text/shown.ts";
import { compareValues } from "../values/compare.ts";
import { isNumeric } from "./reading/labels.ts";
import type { Node, Place } from "./reading/node.ts";
import { keyOf } from "./vocabulary.ts";

export function givenTwice(field: string, values: [unknown, unknown]): Problem {
  const [first, second] = values.map((value) => shown(value));
  const message = {
    en: `is given twice, as ${first} and as ${second}; expected one value`,
    zh: `出现了两次，分别为 ${first} 和 ${second}；应只有一个值`,
  };
  return { field, rule: "conflict", kind: "form", message };
}

/** A name, as against an explanation such as "the store that we chose". */
const NAME = /^(?:[!-~]{1,24}|[A-Z][!-~]{0,15} [A-Z\d][!-~]{0,15}|\p{sc=Han}{1,3})$/u;

/** `remarks` are what the output's asides say of the field. Only a figure or a name there can be at odds with it. */
export function conflictAmong(
  place: Pick<Place, "field">,
  nodes: Node[],
  notation: Notation,
  now: number,
  remarks: Node[] = [],
): Problem | undefined {
  if (nodes.length + remarks.length < 2 || nodes.length === 0) return undefined;
  const given = nodes[0]?.value;
  const isRival = (remark: string): boolean =>
    isNumeric(remark) ? remark.length <= 24 : typeof given === "string" && !isNumeric(given) && NAME.test(remark);
  const rivals = typeof given === "object" ? [] : remarks.filter(({ value }) => isRival(String(value)));
  const plain = [...nodes, ...rivals].filter(({ isProse }) => !isProse);
  const firsts = new Map([[undefined as number | undefined, plain.find(({ record }) => record === undefined)]]);
  /** Each value that was compared, and what it agreed with. */
  const agreed = new Map<unknown, unknown>();
  for (const node of plain) {
    const first = firsts.get(undefined) ?? firsts.get(node.record);
    if (!first) firsts.set(node.record, node);
    else if (agreed.get(node.value) === first.value) continue;
    else if (differ(first.value, node.value, notation, now)) return givenTwice(place.field, [first.value, node.value]);
    else agreed.set(node.value, first.value);
  }
  return undefined;
}

function differ(a: unknown, b: unknown, notation: Notation, now: number): boolean {
  if (isDeepStrictEqual(a, b)) return false;
  if (typeof a === "object" || typeof b === "object") return true;
  const comparison = compareValues(a, b, notation, now);
  if (/\p{Nd}/u.test(`${a}`) && /\p{Nd}/u.test(`${b}`)) return comparison === "different";
  // "SQLite" and "SQLite (one file)" agree.
  const [first, second] = [a, b].map((value) => keyOf(`${value}`.replace(/[(（].*/, "")));
  return comparison !== "same" && first !== second;
}
