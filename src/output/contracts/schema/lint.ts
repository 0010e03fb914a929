import { isObject } from "../../../protocols/json.ts";
import { compilePattern } from "../../rules/text/pattern.ts";
import { hint, nearest } from "../hints.ts";

export interface Mistake {
  path: (string | number)[];
  message: string;
}

const ONE_OR_MORE_SCHEMAS =
  "items prefixItems additionalItems unevaluatedItems contains additionalProperties unevaluatedProperties propertyNames not if then else allOf anyOf oneOf contentSchema".split(
    " ",
  );
const NAMED_SCHEMAS = "properties patternProperties dependentSchemas dependencies $defs definitions".split(" ");
const BOUNDS = ["imum", "Length", "Items", "Properties", "Contains"];
const TYPES = ["string", "number", "integer", "boolean", "object", "array", "null"];
const KEYWORDS = [
  ...ONE_OR_MORE_SCHEMAS,
  ...NAMED_SCHEMAS,
  ...BOUNDS.flatMap((bound) => [`min${bound}`, `max${bound}`]),
  ..."type enum const required dependentRequired pattern format uniqueItems multipleOf exclusiveMinimum exclusiveMaximum nullable".split(
    " ",
  ),
  ..."$schema $id $ref $anchor $dynamicRef $dynamicAnchor $recursiveRef $recursiveAnchor $comment".split(" "),
  ..."title description default example examples deprecated readOnly writeOnly contentEncoding contentMediaType".split(
    " ",
  ),
];

/** Calls `visit` for a schema and for each one in it. */
export function visitSchemas(
  schema: unknown,
  visit: (schema: Record<string, unknown>, path: Mistake["path"]) => void,
  path: Mistake["path"] = [],
): void {
  if (Array.isArray(schema)) for (const [at, item] of schema.entries()) visitSchemas(item, visit, [...path, at]);
  if (!isObject(schema)) return;
  visit(schema, path);
  for (const [keyword, value] of Object.entries(schema)) {
    if (ONE_OR_MORE_SCHEMAS.includes(keyword)) visitSchemas(value, visit, [...path, keyword]);
    if (!NAMED_SCHEMAS.includes(keyword) || !isObject(value)) continue;
    for (const [name, inner] of Object.entries(value)) visitSchemas(inner, visit, [...path, keyword, name]);
  }
}

/** JSON Schema ignores what it does not know, so a mistyped keyword would check nothing. */
export function mistakesIn(root: Record<string, unknown>, formats: string[]): Mistake[] {
  const mistakes: Mistake[] = [];
  visitSchemas(root, (schema, path) => {
    const report = (message: string, ...steps: string[]): number =>
      mistakes.push({ path: [...path, ...steps], message });
    for (const keyword of Object.keys(schema).filter((key) => !KEYWORDS.includes(key) && !key.startsWith("x-"))) {
      const meant = nearest(keyword, KEYWORDS);
      report(
        `unknown schema keyword${meant ? `; did you mean ${meant}?` : "; a field belongs under `properties`"}`,
        keyword,
      );
    }
    for (const type of [schema.type ?? []].flat().filter((type) => !TYPES.includes(type as string))) {
      report(type === null ? 'write "null" in quotes' : `unknown type; ${hint(String(type), TYPES)}`, "type");
    }
    const { format, pattern, patternProperties } = schema;
    if (typeof format === "string" && !formats.includes(format))
      report(`unknown format; ${hint(format, formats)}`, "format");
    for (const bound of BOUNDS) {
      const [least, most] = [schema[`min${bound}`], schema[`max${bound}`]];
      if (Number(least) > Number(most)) report(`${least} is above max${bound}, ${most}`, `min${bound}`);
    }
    const patterns = Object.keys(patternProperties ?? {}).map((source) => [source, "patternProperties", source]);
    for (const [source = "", ...steps] of typeof pattern === "string"
      ? [[pattern, "pattern"], ...patterns]
      : patterns) {
      try {
        compilePattern(source);
      } catch (error) {
        report((error as Error).message, ...steps);
      }
    }
  });
  return mistakes;
}
