import type { Objection, PlainRule, Scene } from "../rule.ts";

const EACH = /\[\*?\]/g;

/** The path up to its last `[]`: `items[]` of `items[].amount`. Empty if it has none. */
export function listOf(path: string): string {
  return /^.*\[\]/.exec(path.replace(EACH, "[]"))?.[0] ?? "";
}

/**
 * For a rule that looks at the fields `others`. If its own field is in a list or table, it sees only their values in
 * the same row: `tasks[].end` follows its own `tasks[].start`.
 */
export function withinRow(others: string[], check: PlainRule["check"]): PlainRule["check"] {
  // A rule is told a value and not its row, so all rows are checked at once.
  const known = new WeakMap<Scene, Map<unknown, Objection>>();
  return (value, scene) => {
    let objections = known.get(scene);
    if (!objections) {
      objections = new Map();
      for (const valuesOf of rowsOf(scene, others)) {
        for (const own of valuesOf(scene.field ?? "")) {
          objections.set(own, objections.get(own) ?? check(own, { ...scene, valuesOf }));
        }
      }
      known.set(scene, objections);
    }
    return objections.has(value) ? objections.get(value) : check(value, scene);
  };
}

function rowsOf({ field, valuesOf }: Scene, others: string[]): Scene["valuesOf"][] {
  if (field === undefined) return [];
  const list = listOf(field);
  const isInList = (path: string): boolean => list !== "" && path.replace(EACH, "[]").startsWith(list);
  const columns = new Map([field, ...others].map((path) => [path, valuesOf(path)]));
  const rows = valuesOf(list || field);
  if (list ? !others.some(isInList) : rows.length < 2) return [];

  if ([...columns].every(([path, values]) => listOf(path) === list && values.length === rows.length)) {
    return rows.map((_, row) => (path) => (path === list ? [rows[row]] : [columns.get(path)?.[row]]));
  }
  if (!list || list.indexOf("[]") < list.length - 2) return [];
  return rows.map((_, row) => (path) => {
    if (!isInList(path)) return columns.get(path) ?? valuesOf(path);
    return valuesOf(path.replace(/\[\*?\]/, `[${row}]`));
  });
}
