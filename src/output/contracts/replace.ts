import type { Contract } from "./contract.ts";
import { type Edit, edited } from "./reading/node.ts";
import { placesOf } from "./reading/places.ts";
import { type Reading, readOutput } from "./reading/read.ts";

/**
 * Gives fields new values, and leaves every other byte as it is. A path such as `items[].amount` takes a list with a
 * value for each item. Undefined if a value has no place to go.
 */
export function replaceFields(contract: Contract, text: string, values: Record<string, unknown>): string | undefined {
  const reading = readOutput(contract, text);
  if ("unreadable" in reading) return undefined;
  const edits = Object.entries(values).flatMap(([field, value]) => editsFor(reading, contract, field, value));
  if (edits.some((group) => group.length === 0)) return undefined;
  const sorted = edits.flat().sort((a, b) => a.start - b.start);
  return sorted.some(({ start }, at) => start < (sorted[at - 1]?.end ?? 0)) ? undefined : edited(text, sorted);
}

/** One group of edits for each value that is to change. An empty group is one that cannot. */
function editsFor(reading: Reading, { vocabulary }: Contract, field: string, value: unknown): Edit[][] {
  const places = placesOf(reading, vocabulary, field);
  const values = vocabulary.pathOf(field).includes("each") ? value : [value];
  if (!Array.isArray(values) || values.length !== places.length || values.includes(undefined)) return [[]];
  return places.flatMap(({ field, nodes }, at) => {
    // One value must not overwrite a column, nor a figure the prose about it.
    if (new Set(nodes.map(({ record }) => record)).size > 1) return [[]];
    const plain = nodes.filter(({ isProse }) => !isProse);
    if (nodes.length > 0) return (plain.length > 0 ? plain : nodes).map((node) => node.editsFor(values[at]));
    const dot = field.lastIndexOf(".");
    const parent = dot < 0 ? reading.roots[0] : placesOf(reading, vocabulary, field.slice(0, dot))[0]?.nodes[0];
    return [field.endsWith("]") ? [] : (parent?.editsToAdd(field.slice(dot + 1), values[at]) ?? [])];
  });
}
