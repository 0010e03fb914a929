import type { Contract } from "./contract.ts";
import { pathText } from "./reading/json.ts";
import { isBlank } from "./reading/node.ts";
import { placesOf } from "./reading/places.ts";
import type { Reading } from "./reading/read.ts";

const MOST_FIELDS = 10_000;

/** The fields that the contract names, under those names, and then the output's others. */
export function fieldsOf(reading: Reading, { vocabulary }: Contract, named: string[]): Map<string, unknown[]> {
  const fields = new Map<string, unknown[]>();
  function add(field: string, value: unknown): void {
    if (!isBlank(value) && !fields.get(field)?.push(value)) fields.set(field, [value]);
  }

  for (const field of named) {
    const nodes = placesOf(reading, vocabulary, field).flatMap((place) => place.nodes);
    const isList = vocabulary.pathOf(field).includes("each") || new Set(nodes.map(({ record }) => record)).size > 1;
    const plain = nodes.filter(({ isProse }) => !isProse);
    const values = (isList || plain.length === 0 ? nodes : plain).map(({ value }) => value);
    for (const value of isList && values.length > 0 ? [values] : values) add(field, value);
  }

  const [root] = reading.roots;
  for (const { label, rank, record } of reading.outline?.labelled ?? []) {
    const [key] = label.keys;
    if (!key || label.isKnown || rank > 0 || record !== undefined || fields.has(key)) continue;
    if (fields.size >= MOST_FIELDS) break;
    const nodes = root?.members({ written: key, keys: [key] }) ?? [];
    fields.set(
      key,
      nodes
        .filter((node) => !node.isProse && node.record === undefined && !isBlank(node.value))
        .map(({ value }) => value),
    );
  }

  const isNamed = new Set(named);
  function addLeaves(value: unknown, path: (string | number)[]): void {
    if (fields.size >= MOST_FIELDS || isNamed.has(pathText(path))) return;
    if (typeof value !== "object" || value === null) add(pathText(path), value);
    else if (Array.isArray(value)) for (const [at, item] of value.entries()) addLeaves(item, [...path, at]);
    else for (const [key, inner] of Object.entries(value)) addLeaves(inner, [...path, key]);
  }
  if (!reading.outline) for (const { value } of reading.roots) addLeaves(value, []);
  return new Map([...fields].filter(([, values]) => values.length > 0));
}
