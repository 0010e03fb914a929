import { normalized } from "../values/normalized.ts";

/** A member of an object, under any of its `keys`. */
export interface Name {
  written: string;
  keys: string[];
}

/** A number picks one item of a list. */
export type Step = Name | number | "each";

/** The names that a contract uses. They tell a label from other text. */
export interface Vocabulary {
  has(key: string): boolean;
  /** Whether the contract has a path such as `parent.child`. */
  nests(parent: string, child: string): boolean;
  pathOf(field: string): Step[];
  /** The `amount` of `items[].amount`, and its like. */
  membersOf(list: Name): Name[];
  /** A path as one name: `customer.name` may be written "Customer name". */
  flatNameOf(field: string): Name;
}

/** Without case, width, spaces and punctuation, so that `total_amount` is "Total Amount". */
export function keyOf(name: string): string {
  if (/^[ -~]*$/.test(name)) return name.toLowerCase().replace(/[^a-z\d]/g, "");
  return normalized(name, "NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\p{M}]|\p{Variation_Selector}/gu, "");
}

export function isPath(field: string): boolean {
  const names = field.replace(/\[(?:\d*|\*)\]/g, "");
  return !/[[\]]|\.\./.test(names) && (keyOf(names) !== "" || names === "");
}

export function createVocabulary(fields: readonly { field: string; labels?: readonly string[] }[]): Vocabulary {
  const labels = new Map<string, string[]>();
  for (const { field, labels: written = [] } of fields) {
    const key = keyOf(field.replace(/\[\d*\]/g, ""));
    labels.set(key, [...(labels.get(key) ?? []), ...written.map(keyOf)]);
  }
  const nameOf = (written: string, path: string): Name => ({
    written,
    keys: [...new Set([keyOf(written), ...(labels.get(keyOf(path)) ?? [])])],
  });

  function parse(field: string): Step[] {
    let path = "";
    return [...field.replace(/^\$(?=[.[])/, "").matchAll(/\[(\d*)\*?\]|[^.[\]]+/g)].map(([written, index]) => {
      if (index !== undefined) return index === "" ? "each" : Number(index);
      path += written;
      return nameOf(written, path);
    });
  }

  const paths = new Map(fields.map(({ field }) => [field, parse(field)]));
  const known = new Set<string>();
  const nested = new Set<string>();
  for (const [field, path] of paths) {
    let parents: string[] = [];
    for (const { keys } of path.filter((step) => typeof step === "object")) {
      for (const key of keys) {
        known.add(key);
        for (const parent of parents) nested.add(`${parent}.${key}`);
      }
      parents = keys;
    }
    known.add(keyOf(field));
  }
  known.delete("");

  return {
    has: (key) => known.has(key),
    nests: (parent, child) => nested.size > 0 && nested.has(`${parent}.${child}`),
    pathOf: (field) => paths.get(field) ?? parse(field),
    membersOf: ({ written }) =>
      [...paths.values()].flatMap(([list, index, member]) =>
        typeof list === "object" && list.written === written && index === "each" && typeof member === "object"
          ? [member]
          : [],
      ),
    flatNameOf: (field) => nameOf(field, field),
  };
}
