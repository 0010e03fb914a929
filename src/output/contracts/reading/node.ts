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
  readonly field: string;
  nodes: Node[];
  /** Its index in each list on the way there: `[3, 0]` for `orders[3].lines[0].amount`. */
  readonly rows: readonly number[];
}

/** A list may have a million places, and only those with a problem need a name. */
class InnerPlace implements Place {
  readonly nodes: Node[];
  readonly #outer: Place;
  readonly #step: Step;

  constructor(outer: Place, step: Step, nodes: Node[]) {
    this.nodes = nodes;
    this.#outer = outer;
    this.#step = step;
  }

  get rows(): readonly number[] {
    const [outer, step] = [this.#outer.rows, this.#step];
    if (typeof step === "object") return outer;
    const index = step === "each" ? -1 : step;
    return outer.length === 0 ? [index] : [...outer, index];
  }

  get field(): string {
    const [outer, step] = [this.#outer.field, this.#step];
    if (typeof step === "object") return outer ? `${outer}.${step.written}` : step.written;
    return `${outer}[${step === "each" ? "" : step}]`;
  }
}

/** A place without nodes is a missing field. `known` lets paths from one root share their start. */
export function placesAt(root: Node, path: readonly Step[], known = new Map<string, Place[]>()): Place[] {
  let places: Place[] = [{ field: "", nodes: [root], rows: [] }];
  let way = "";
  for (const step of path) {
    way += typeof step === "object" ? `.${step.written}=${step.keys}` : `[${step}]`;
    places = known.get(way) ?? placesWithin(places, step);
    known.set(way, places);
  }
  return places;
}

function placesWithin(places: Place[], step: Step): Place[] {
  if (typeof step === "object") {
    return places.map((place) => {
      const { nodes } = place;
      const members = nodes.length === 1 ? nodes[0]?.members(step) : nodes.flatMap((node) => node.members(step));
      return new InnerPlace(place, step, members ?? []);
    });
  }
  const inner: Place[] = [];
  for (const place of places) {
    const { nodes } = place;
    const items = (nodes.length === 1 ? nodes[0]?.items() : nodes.flatMap((node) => node.items() ?? [])) ?? [];
    if (step !== "each") inner.push(new InnerPlace(place, step, items.slice(step, step + 1)));
    else if (items.length === 0) inner.push(new InnerPlace(place, step, []));
    else for (let at = 0; at < items.length; at++) inner.push(new InnerPlace(place, at, [items[at] as Node]));
  }
  return inner;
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
