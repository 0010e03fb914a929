import { isBlank, type Node, type Place } from "./reading/node.ts";

/** Where one value of a field stands. */
export interface Position {
  /** As in the contract: `items[].amount`. */
  path: string;
  place: Place;
  node: Node;
}

/** By row. With indices as keys, an object is several times faster than a map. */
type Groups = Record<string | number, unknown[]>;

/** Gives a field's values as seen from a position: only those of its own row, if both are in one list or table. */
export function rowReader(placesOf: (path: string) => Place[]): (path: string, from?: Position) => unknown[] {
  const columns = new Map<string, Column>();
  return (path, from) => {
    let column = columns.get(path);
    if (!column) {
      column = new Column(path, placesOf(path));
      columns.set(path, column);
    }
    return column.seenFrom(from);
  };
}

/** A field's values, sorted into rows once, however many rows ask. */
class Column {
  readonly #path: string;
  readonly #places: Place[];
  readonly #depths = new Map<string, number>();
  readonly #groups = new Map<number | "record", Groups>();

  constructor(path: string, places: Place[]) {
    this.#path = path;
    this.#places = places;
  }

  seenFrom(from: Position | undefined): unknown[] {
    const depth = from ? this.#depthSharedWith(from.path) : 0;
    // A table's column may be named without its list.
    const record = from && from.place.nodes.length > 1 && !this.#path.includes("[") ? from.node.record : undefined;
    const inRecord = record === undefined ? undefined : this.#groupedBy("record")[record];
    return inRecord ?? this.#groupedBy(depth)[rowOf(from?.place, depth)] ?? [];
  }

  /** How many lists the two paths go through together. */
  #depthSharedWith(path: string): number {
    let depth = this.#depths.get(path);
    if (depth === undefined) {
      const [ours, theirs] = [listsIn(this.#path), listsIn(path)];
      depth = 0;
      while (depth < ours.length && ours[depth] === theirs[depth]) depth++;
      this.#depths.set(path, depth);
    }
    return depth;
  }

  #groupedBy(depth: number | "record"): Groups {
    let groups = this.#groups.get(depth);
    if (groups) return groups;
    groups = {};
    for (const place of this.#places) {
      const { nodes } = place;
      for (let at = 0; at < nodes.length; at++) {
        const { value, record } = nodes[at] as Node;
        // A value that is given twice counts once, unless it is in two rows.
        if (at > 0 && record === nodes[at - 1]?.record) continue;
        const key = depth === "record" ? (record ?? -1) : rowOf(place, depth);
        const values = groups[key];
        if (!values) groups[key] = isBlank(value) ? [] : [value];
        else if (!isBlank(value)) values.push(value);
      }
    }
    this.#groups.set(depth, groups);
    return groups;
  }
}

function listsIn(path: string): string[] {
  const plain = path.replace(/^\$\.?(?=.)/, "").replaceAll("[*]", "[]");
  return plain.split("]").slice(0, -1);
}

/** At depth 1, the 3 of `orders[3].lines[0].amount`. */
function rowOf(place: Place | undefined, depth: number): string | number {
  if (!place || depth === 0) return 0;
  return depth === 1 ? (place.rows[0] ?? -1) : place.rows.slice(0, depth).join();
}
