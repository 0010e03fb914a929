import { isObject } from "../../protocols/json.ts";

/**
 * A key, the list element with this `id`, the list element that `is` this string, or a position.
 * A path that is stored names no position, which the user's next edit may shift.
 */
export type Step = string | number | { id: string } | { is: string };
export type Path = Step[];
/** Keys and positions alone, as OpenClaw names a setting. */
export type Place = (string | number)[];

function selects(step: Exclude<Step, string>, element: unknown, position: number): boolean {
  if (typeof step === "number") return step === position;
  return "is" in step ? element === step.is : isObject(element) && element.id === step.id;
}

export function valueAt(data: unknown, path: Path): unknown {
  return path.reduce<unknown>((parent, step) => {
    if (typeof step === "string") return isObject(parent) && Object.hasOwn(parent, step) ? parent[step] : undefined;
    return Array.isArray(parent) ? parent.find((element, position) => selects(step, element, position)) : undefined;
  }, data);
}

/** How many steps of the path exist. */
export function depthReached(data: unknown, path: Path): number {
  const missing = path.findIndex((_, index) => valueAt(data, path.slice(0, index + 1)) === undefined);
  return missing === -1 ? path.length : missing;
}

export function isWithin(path: Path, outer: Path): boolean {
  return JSON.stringify(path.slice(0, outer.length)) === JSON.stringify(outer);
}

/** Every value in the data, parents first. */
export function* walk(value: unknown, path: Place = []): Generator<{ path: Place; value: unknown }> {
  yield { path, value };
  if (typeof value !== "object" || value === null) return;
  for (const [step, child] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    yield* walk(child, [...path, step]);
  }
}

export function leavesOf(data: unknown): { path: Place; value: unknown }[] {
  return [...walk(data)].filter(({ value }) => typeof value !== "object" || value === null);
}

export function formatPath(path: Path): string {
  return path
    .map((step) =>
      typeof step === "string" ? `.${step}` : `[${typeof step === "number" ? step : "id" in step ? step.id : ""}]`,
    )
    .join("")
    .replace(/^\./, "");
}
