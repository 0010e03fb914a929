import { isObject } from "../../../protocols/json.ts";

/** What a schema asks for at one place, on any of its branches. It guides the reading of labelled text. */
export interface Shape {
  types: string[];
  properties: Map<string, Shape>;
  items?: Shape;
}

/** A schema may refer to itself, and labelled text is never nested deeply. */
const MOST_LEVELS = 5;

export function shapeOf(root: unknown, schemas: unknown[] = [root], level = 0): Shape {
  const branches = new Set(schemas.filter(isObject));
  for (const { $ref, allOf, anyOf, oneOf, then: consequent, else: alternative } of branches) {
    const inner = [allOf, anyOf, oneOf, consequent, alternative, resolved(root, $ref)].flat();
    for (const schema of inner.filter(isObject)) branches.add(schema);
  }
  const all = [...branches];
  const members = all.flatMap(({ properties, required }) => [
    ...Object.entries(isObject(properties) ? properties : {}),
    ...(Array.isArray(required) ? required.map((name): [string, unknown] => [name, true]) : []),
  ]);
  const items = all.flatMap(({ items, prefixItems }) => [items, prefixItems].flat().filter(isObject));
  const below = (inner: unknown[]): Shape => shapeOf(root, level < MOST_LEVELS ? inner : [], level + 1);
  const named = [...Map.groupBy(members, ([name]) => name)];
  return {
    types: [...new Set(all.flatMap(typesOf))],
    properties: new Map(named.map(([name, entries]) => [name, below(entries.map(([, schema]) => schema))])),
    items: items.length > 0 ? below(items) : undefined,
  };
}

const IMPLIED_TYPES = {
  object: ["properties", "required"],
  array: ["items", "prefixItems", "minItems", "maxItems"],
  number: ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"],
};

function typesOf(schema: Record<string, unknown>): string[] {
  if (schema.type) return [schema.type].flat().map(String);
  const values: unknown[] = Array.isArray(schema.enum) ? schema.enum : "const" in schema ? [schema.const] : [];
  const implied = Object.entries(IMPLIED_TYPES).filter(([, keywords]) => keywords.some((keyword) => keyword in schema));
  return [...values.map((value) => (value === null ? "null" : typeof value)), ...implied.map(([type]) => type)];
}

function resolved(root: unknown, reference: unknown): unknown {
  if (typeof reference !== "string" || !/^#(?:\/|$)/.test(reference)) return undefined;
  return pointerSteps(decodeURIComponent(reference)).reduce((at, step) => Object(at)[step], root);
}

export function pointerSteps(pointer: string): string[] {
  return pointer
    .split("/")
    .slice(1)
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}

/** The path of each field that the shape has. */
export function fieldsOf({ properties, items }: Shape, path = ""): string[] {
  const members = [...properties].flatMap(([name, shape]) => {
    const field = path ? `${path}.${name}` : name;
    return [field, ...fieldsOf(shape, field)];
  });
  return items ? [...members, ...fieldsOf(items, `${path}[]`)] : members;
}
