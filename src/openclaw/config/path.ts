import { isObject } from "../../protocols/json.ts";

/**
 * A key, the list element with this `id`, or the list element that `is` this string.
 * Elements are never named by position, which the user's next edit may shift.
 */
export type Step = string | { id: string } | { is: string };
export type Path = Step[];

function selects(step: Exclude<Step, string>, element: unknown): boolean {
  return "is" in step ? element === step.is : isObject(element) && element.id === step.id;
}

export function valueAt(data: unknown, path: Path): unknown {
  return path.reduce<unknown>((parent, step) => {
    if (typeof step === "string") return isObject(parent) && Object.hasOwn(parent, step) ? parent[step] : undefined;
    return Array.isArray(parent) ? parent.find((element) => selects(step, element)) : undefined;
  }, data);
}

/** How many steps of the path exist. */
export function depthReached(data: unknown, path: Path): number {
  const missing = path.findIndex((_, index) => valueAt(data, path.slice(0, index + 1)) === undefined);
  return missing === -1 ? path.length : missing;
}

export function formatPath(path: Path): string {
  return path
    .map((step) => (typeof step === "string" ? `.${step}` : `[${"id" in step ? step.id : ""}]`))
    .join("")
    .replace(/^\./, "");
}
