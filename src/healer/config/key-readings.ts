import { isWithin, type Place, valueAt } from "../../openclaw/config/path.ts";
import { keysOf, misfitsIn, type Schema, shapesAt } from "../../openclaw/schema/shapes.ts";
import { asObject, isObject } from "../../protocols/json.ts";
import { nearest, plain, slips, wordsOf } from "./spelling.ts";
import { readingsOf } from "./values.ts";

/** What people, and other programs, call a setting. Only where the right-hand side is a key of that section. */
const SYNONYMS: Record<string, string[]> = {
  baseUrl: ["url", "endpoint", "apibase", "apiurl", "baseuri"],
  apiKey: ["key", "token", "apitoken"],
  botToken: ["token"],
  token: ["bottoken"],
  primary: ["default", "main"],
  contextWindow: ["contextlength", "contextsize"],
  maxTokens: ["maxoutputtokens"],
};

const DEEPEST_MOVE = 3;

/** Where an unknown key was meant to be: the likeliest kind of slip decides, and may leave several places. */
export function placesFor(schema: Schema, data: unknown, path: Place): Place[] {
  const [parent, key] = [path.slice(0, -1), String(path.at(-1))];
  const value = valueAt(data, path);
  const siblings = keysOf(shapesAt(schema, parent));
  const beside = (names: string[]): Place[] => names.map((name) => [...parent, name]);
  const elsewhere = (isMeant: (name: string) => boolean): Place[][] =>
    sectionsAround(schema, data, path).map((sections) =>
      sections.flatMap((section) =>
        keysOf(shapesAt(schema, section))
          .filter(isMeant)
          .map((name) => [...section, name]),
      ),
    );

  const likeliestFirst = [
    () => [beside(siblings.filter((name) => plain(name) === plain(key)))],
    () => (key.includes(".") ? [[[...parent, ...key.split(".")]]] : []),
    () => [beside(siblings.filter((name) => SYNONYMS[name]?.includes(plain(key))))],
    // A `mode` that fits the section below is no slip for `model`.
    () => elsewhere((name) => name === key).slice(0, 1),
    () => [beside(nearest(key, siblings))],
    () => elsewhere((name) => plain(name) === plain(key)),
    () => [beside(siblings.filter((name) => isShortFor(key, name)))],
    () => [beside(siblings.filter((name) => name.length <= 3 && isPartOf(key, name)))],
    () => entriesOf(schema, data, path),
    () => (key.length > 5 ? elsewhere((name) => slips(key, name) === 1) : []),
  ];
  const isFree = (to: Place): boolean =>
    valueAt(data, to) === undefined || (isObject(value) && isObject(valueAt(data, to)));
  for (const groups of likeliestFirst) {
    for (const places of groups()) {
      const fitting = places.filter((to) => suits(shapesAt(schema, to), value));
      // A key that is set there already is a leftover, and belongs nowhere else either.
      if (fitting.length > 0) return fitting.filter(isFree);
    }
  }
  // The name alone may leave no doubt, and its value is then a second fault.
  const [only, ...others] = beside(nearest(key, siblings));
  return only && others.length === 0 && key.length > 4 && valueAt(data, only) === undefined ? [only] : [];
}

/** `ul` for `url`: in a word this short, only a lost letter or a swap is surely a slip. */
function isPartOf(key: string, name: string): boolean {
  return (
    [...name].some((_, at) => key === name.slice(0, at) + name.slice(at + 1)) || key === [...name].reverse().join("")
  );
}

/** A provider, an agent or an account that stands beside the section that lists them. */
function entriesOf(schema: Schema, data: unknown, path: Place): Place[][] {
  const keys = Object.keys(asObject(valueAt(data, path)));
  const places = keysOf(shapesAt(schema, path.slice(0, -1)))
    .map((name) => [...path.slice(0, -1), name, path.at(-1) as string])
    .filter((to) => keys.length > 0 && keysOf(shapesAt(schema, to.slice(0, -1))).length === 0)
    .filter((to) => keys.every((key) => keysOf(shapesAt(schema, to)).includes(key)));
  return [places.filter((to) => valueAt(data, to.slice(0, -1))), keys.join() === "enabled" ? [] : places];
}

/** A section may have faults of its own, but most of it has to belong. */
function suits(shapes: Schema[], value: unknown): boolean {
  if (shapes.length === 0) return false;
  const misfits = misfitsIn(shapes, value, []);
  if (misfits.some(({ path }) => path.length === 0))
    return readingsOf(value, shapes).some((one) => !isObject(one) || isObject(value));
  const strangers = misfits.filter(({ path, is }) => path.length === 1 && is === "unknown-key");
  return !isObject(value) || strangers.length * 2 <= Object.keys(value).length;
}

/** `timeoutSec` for `timeoutSeconds`. A unit is never added, since it may not be the one that was meant. */
function isShortFor(key: string, name: string): boolean {
  const [short, long] = [wordsOf(key), wordsOf(name)];
  const isStem = (a: string, b = ""): boolean =>
    a === b || (Math.min(a.length, b.length) >= 3 && (a.startsWith(b) || b.startsWith(a)));
  return short.length === long.length && short.every((word, at) => isStem(word, long[at]));
}

/** The sections one step up or down from the key's own, then two steps, and so on. */
function sectionsAround(schema: Schema, data: unknown, path: Place): Place[][] {
  const rings: Place[][] = [[path.slice(0, -1)]];
  const seen = new Set([JSON.stringify(path.slice(0, -1))]);
  while (rings.length <= DEEPEST_MOVE) {
    const next = (rings.at(-1) as Place[]).flatMap((section) => {
      const present = valueAt(data, section);
      const steps = Array.isArray(present)
        ? [...present.keys()]
        : [...keysOf(shapesAt(schema, section)), ...Object.keys(isObject(present) ? present : {})];
      // Up and down again leads to another agent's or channel's settings.
      const mayDescend =
        isWithin(section, path.slice(0, -1)) ||
        (rings.length === 2 && keysOf(shapesAt(schema, section)).length > 0 && section.at(-1) !== "channels");
      const below = mayDescend ? steps.map((step) => [...section, step]).filter((one) => !isWithin(one, path)) : [];
      return isWithin(path, section) && section.length > 0 ? [section.slice(0, -1), ...below] : below;
    });
    rings.push(next.filter((section) => !seen.has(JSON.stringify(section)) && seen.add(JSON.stringify(section))));
  }
  // A section that the user has comes before one that would have to be made.
  const exists = (section: Place): boolean => isObject(valueAt(data, section));
  const isMakeable = (section: Place): boolean =>
    valueAt(data, section) === undefined && isWithin(section, path.slice(0, -1)) && section[0] !== "plugins";
  return rings.slice(1).flatMap((ring) => [ring.filter(exists), ring.filter(isMakeable)]);
}
