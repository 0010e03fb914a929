import { createRequire } from "node:module";
import type { Ajv, ErrorObject, Options, SchemaValidateFunction, ValidateFunction } from "ajv";
import { z } from "zod";
import { isObject } from "../../../protocols/json.ts";
import { compilePattern } from "../../rules/text/pattern.ts";
import { type Mistake, mistakesIn, visitSchemas } from "./lint.ts";
import { pointerSteps, type Shape, shapeOf } from "./shape.ts";

export interface Schema {
  /** Absent if it is written in the contract. */
  file?: string;
  shape: Shape;
  /** Branches that refer to themselves can take exponential time. */
  hasReferences: boolean;
  /** Collecting every error takes quadratic time in ajv. */
  errorsIn(data: unknown, wanted: "all" | "first"): ErrorObject[];
}

const require = createRequire(import.meta.url);

const DRAFTS = [
  { name: /draft-0[67]\b/, module: "ajv" },
  { name: /2019-09/, module: "ajv/dist/2019.js" },
  { name: /2020-12/, module: "ajv/dist/2020.js" },
];

const isUrl = (text: string): boolean => !/\s/.test(text) && URL.canParse(text);
/** The `url` of ajv-formats backtracks without bound, and it lacks the others. */
const OWN_FORMATS = {
  url: (text: string) => /^(?:https?|ftp):\/\//i.test(text) && isUrl(text),
  iri: isUrl,
  "iri-reference": (text: string) => !/\s/.test(text),
  "idn-email": (text: string) => /^[^\s@]+@[^\s@]+$/.test(text),
  "idn-hostname": (text: string) => text.length < 254 && !/[/:@?#]/.test(text) && isUrl(`http://${text}`),
};

const regExp = Object.assign(
  (source: string) => {
    const pattern = compilePattern(source);
    // ajv tells patterns apart by their text.
    return { test: (text: string) => pattern.test(text), toString: () => source };
  },
  { code: "re2" },
);

/** ajv's own compares every pair of objects. */
const uniqueItems: SchemaValidateFunction = (isWanted: boolean, items: unknown[]) => {
  const sorted = (_: string, value: unknown): unknown =>
    isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  const seen = new Set<string>();
  const at = isWanted ? items.findIndex((item) => seen.size === seen.add(JSON.stringify(item, sorted)).size) : -1;
  uniqueItems.errors = [{ keyword: "uniqueItems", params: { repeated: items[at] } }];
  return at < 0;
};

function createAjv(module: string, options: Options): Ajv {
  const ajv: Ajv = new (require(module).default)({
    strict: false,
    logger: false,
    verbose: true,
    ownProperties: true,
    validateSchema: false,
    // In floating point, 19.99 is no multiple of 0.01.
    multipleOfPrecision: 6,
    code: { regExp },
    formats: { ...require("ajv-formats/dist/formats.js").fullFormats, ...OWN_FORMATS },
    ...options,
  });
  return ajv.removeKeyword("uniqueItems").addKeyword({ keyword: "uniqueItems", type: "array", validate: uniqueItems });
}

/** One for each draft, since compiling a draft's own schema is slow. */
const inspectors = new Map<string, Ajv>();

function compile({ $schema, ...schema }: Record<string, unknown>): Schema | Mistake[] {
  try {
    JSON.stringify(schema);
  } catch {
    return [{ path: [], message: "contains itself, through a YAML alias; use $ref" }];
  }
  const references: Mistake[] = [];
  let hasOldTuple = false;
  visitSchemas(schema, ({ items, $ref, $dynamicRef, $recursiveRef }, path) => {
    hasOldTuple ||= Array.isArray(items);
    const reference = $ref ?? $dynamicRef ?? $recursiveRef;
    if (reference) references.push({ path: [...path, "$ref"], message: String(reference) });
  });
  const { module } =
    DRAFTS.find(({ name }) => name.test(String($schema ?? (hasOldTuple ? "2019-09" : "2020-12")))) ?? {};
  if (!module) return [{ path: ["$schema"], message: "expected draft-07, 2019-09 or 2020-12" }];

  const inspector = inspectors.get(module) ?? createAjv(module, {});
  inspectors.set(module, inspector);
  const mistakes = mistakesIn(schema, Object.keys(inspector.formats));
  if (mistakes.length > 0) return mistakes;
  const [error] = inspector.validateSchema(schema) ? [] : (inspector.errors ?? []);
  if (error) return [{ path: pointerSteps(error.instancePath), message: error.message ?? "is not valid" }];

  const validators: Partial<Record<"all" | "first", ValidateFunction>> = {};
  const validator = (wanted: "all" | "first"): ValidateFunction =>
    (validators[wanted] ??= createAjv(module, { allErrors: wanted === "all" }).compile(schema));
  try {
    validator("all");
  } catch (error) {
    const { missingRef, message } = error as Error & { missingRef?: string };
    if (missingRef === undefined) return [{ path: [], message }];
    const { path = [] } = references.find(({ message }) => missingRef.endsWith(message)) ?? {};
    return [{ path, message: `${missingRef} is not in this schema, and nothing is fetched; put it under $defs` }];
  }
  return {
    shape: shapeOf(schema),
    hasReferences: references.length > 0,
    errorsIn(data, wanted) {
      const validate = validator(wanted);
      const errors = validate(data) ? [] : (validate.errors ?? []);
      validate.errors = null;
      return errors;
    },
  };
}

export const jsonSchema = z.unknown().transform((written, context): Schema => {
  const isSchema = isObject(written) && Object.keys(written).length > 0;
  const result = isSchema
    ? compile(written)
    : [{ path: [], message: "expected a JSON Schema, such as `type: object`" }];
  if (!Array.isArray(result)) return result;
  for (const { path, message } of result) context.addIssue({ code: "custom", path, message });
  return z.NEVER;
});
