import type { Name, Vocabulary } from "../vocabulary.ts";
import { type Node, type Place, placesAt } from "./node.ts";
import type { Reading } from "./read.ts";

/** Each place of a field, with the values that any of the output's documents give for it. */
export function placesOf(
  { roots, outline }: Reading,
  vocabulary: Vocabulary,
  field: string,
  known?: Map<string, Place[]>,
): Place[] {
  const [only] = roots;
  if (only && roots.length === 1) return placesIn(only, vocabulary, field, outline !== undefined, known);
  const all = roots.flatMap((root) => placesIn(root, vocabulary, field, outline !== undefined));
  const merged = [...Map.groupBy(all, (place) => place.field)].map(([field, places]) => ({
    field,
    nodes: places.flatMap(({ nodes }) => nodes),
    rows: places[0]?.rows ?? [],
  }));
  // A list that one document gives is not missing because another leaves it out.
  return merged.length > 1 ? merged.filter((place) => !place.field.includes("[]")) : merged;
}

export function placesIn(
  root: Node,
  vocabulary: Vocabulary,
  field: string,
  isText: boolean,
  known?: Map<string, Place[]>,
): Place[] {
  const path = vocabulary.pathOf(field);
  const places = placesAt(root, path, known);
  if (path.length === 1 || places.length > 1 || places[0]?.nodes.length) return places;
  if (path.every((step) => typeof step === "object"))
    return [{ field, nodes: root.members(vocabulary.flatNameOf(field)), rows: [] }];
  const [list, index, member] = path;
  if (!isText || typeof list !== "object" || typeof index === "object" || root.members(list).length > 0) return places;
  const members = typeof member === "object" ? [member] : vocabulary.membersOf(list);
  const [standIn] = members
    .map((name) => listOf(recordsIn(root, [name])))
    .filter((node) => node.items()?.length)
    .sort((a, b) => (a.items()?.length ?? 0) - (b.items()?.length ?? 0));
  return standIn ? placesAt(standIn, path) : places;
}

/** A table seldom has the list's name above it. Its rows are known by their members. */
export function recordsIn(root: Node, members: Name[]): Node[] {
  return (root.items() ?? []).filter((item) => members.some((member) => item.members(member).length > 0));
}

/** Stands for an output whose one member is this list. */
function listOf(items: Node[]): Node {
  const list: Node = { value: "", members: () => [list], items: () => items, editsFor: () => [], editsToAdd: () => [] };
  return list;
}
