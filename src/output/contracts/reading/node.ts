import type { Name, Step } from "../vocabulary.ts";

export interface Span {
  start: number;
  end: number;
}

export interface Edit extends Span {
  text: string;
}

/** One value of an output, whether that is JSON or labelled text. */
export interface Node {
  readonly value: unknown;
  /** Prose, which may well differ from the field's other values. */
  readonly isProse?: boolean;
  /** Tells one row or list item from the next. Their values are not at odds. */
  readonly record?: number;
  members(name: Name): Node[];
  /** Undefined if it is no list. */
  items(): Node[] | undefined;
  /** Of a value in its label's line, the items of a list that follows at once. */
  listBelow?(): string[];
  /** What would give it this value. None if nothing can. */
  editsFor(value: unknown): Edit[];
  /** What would give it a new member. */
  editsToAdd(name: string, value: unknown): Edit[];
}

/** A field, such as `items[2].amount`, with each value given for it. */
export interface Place {
  field: string;
  nodes: Node[];
}

/** A place without nodes is a missing field. */
export function placesAt(root: Node, path: readonly Step[]): Place[] {
  let places: Place[] = [{ field: "", nodes: [root] }];
  for (const step of path) {
    const next: Place[] = [];
    for (const { field, nodes } of places) {
      if (typeof step === "object") {
        const members = nodes.length === 1 ? nodes[0]?.members(step) : nodes.flatMap((node) => node.members(step));
        next.push({ field: field ? `${field}.${step.written}` : step.written, nodes: members ?? [] });
        continue;
      }
      const items = (nodes.length === 1 ? nodes[0]?.items() : nodes.flatMap((node) => node.items() ?? [])) ?? [];
      if (step !== "each") next.push({ field: `${field}[${step}]`, nodes: items.slice(step, step + 1) });
      else if (items.length === 0) next.push({ field: `${field}[]`, nodes: [] });
      else for (const [index, item] of items.entries()) next.push({ field: `${field}[${index}]`, nodes: [item] });
    }
    places = next;
  }
  return places;
}

export function isBlank(value: unknown): boolean {
  return value === null || (typeof value === "string" && !/[^\s\p{Cf}]/u.test(value));
}

/** The edits must not overlap. */
export function edited(text: string, edits: readonly Edit[]): string {
  let [result, from] = ["", 0];
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    result += text.slice(from, edit.start) + edit.text;
    from = edit.end;
  }
  return result + text.slice(from);
}
