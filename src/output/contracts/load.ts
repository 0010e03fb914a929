import { existsSync } from "node:fs";
import { dirname, parse, resolve } from "node:path";
import { z } from "zod";
import { section } from "../../config/fields.ts";
import { modelStrategy } from "../../config/models.ts";
import { readTextFile } from "../../config/text-file.ts";
import { MOST_YAML_BYTES, parseYaml } from "../../config/yaml.ts";
import type { Lists } from "../../config/yaml-slips.ts";
import { confidenceSettings } from "../confidence/settings.ts";
import { rule } from "../rules/rules.ts";
import { oneOrMore, word } from "../rules/text/options.ts";
import { zoneNamed } from "../values/zones.ts";
import type { Contract } from "./contract.ts";
import { parseWithHints } from "./hints.ts";
import { jsonSchema, type Schema } from "./schema/compile.ts";
import { fieldsOf } from "./schema/shape.ts";
import { createVocabulary, isPath, keyOf } from "./vocabulary.ts";

const globs = oneOrMore(word);
const path = word.refine(isPath, "expected a name, or a path such as customer.name or items[].amount");

const when = z
  .strictObject({
    agent: globs.optional(),
    job: globs.optional(),
    model: globs.optional(),
    tool: globs.optional(),
    arguments: z.record(z.string(), globs).optional(),
  })
  .refine((given) => Object.keys(given).length > 0, 'is empty; `model: "*"` chooses every request')
  .refine((given) => given.tool || !given.arguments, { path: ["arguments"], error: "needs `tool` beside it" });

const validation = z
  .strictObject({
    field: path.optional(),
    labels: oneOrMore(word.refine((label) => keyOf(label) !== "", "expected a name")).optional(),
    optional: z.boolean().default(false),
    rules: z.array(rule, "expected a list, each rule after a dash").default([]),
  })
  .refine(({ field, labels }) => field || !labels, { path: ["labels"], error: "needs `field` beside it" })
  .refine(({ field, rules }) => field || rules.length > 0, "nothing to check: expected `field`, `rules` or both");

const timeZone = z.string().refine(zoneNamed, "expected a zone such as Asia/Shanghai, Europe/Berlin or UTC");

const LIST_OF_NAMES =
  /^(?:when\.(?:agent|job|model|tool|arguments\..+)|validations\.(?:labels|rules\.(?:terms|values|parts|aliases\..+))|model_strategy\.fallbacks)$/;

const lists: Lists = (keys) => {
  if (keys === "validations.rules.folder") return "folders";
  return LIST_OF_NAMES.test(keys) ? "names" : undefined;
};

function contractFormat(file: string) {
  const schema = z.unknown().transform((written, context): Schema => {
    if (typeof written !== "string") return parseWithHints(jsonSchema, written, context);
    const schemaFile = resolve(dirname(file), written);
    if (existsSync(schemaFile)) {
      return { ...parseYaml(readTextFile(schemaFile, MOST_YAML_BYTES), schemaFile, jsonSchema), file: schemaFile };
    }
    context.addIssue(`expected a schema, or its file beside the contract; there is no ${schemaFile}`);
    return z.NEVER;
  });
  return section({
    when: when.optional(),
    argument: path.optional(),
    schema: schema.optional(),
    validations: z.array(validation, "expected a list, each entry after a dash").default([]),
    time_zone: timeZone.optional(),
    date_order: z.enum(["dmy", "mdy"]).optional(),
    decimal_mark: z.enum([".", ","]).optional(),
    confidence: confidenceSettings.optional(),
    model_strategy: modelStrategy.optional(),
  })
    .refine((given) => given.argument === undefined || !given.when || given.when.tool, {
      path: ["argument"],
      error: "needs `tool` under `when`",
    })
    .refine(
      ({ schema, validations, confidence }) =>
        schema || confidence || validations.some(({ optional, rules }) => !optional || rules.length > 0),
      "nothing to check: expected `schema`, `validations` or `confidence`",
    );
}

/** Throws a `UsageError` that names the file and line of each mistake. */
export function loadContract(file: string): Contract {
  return parseContract(readTextFile(file, MOST_YAML_BYTES), file);
}

/** `file` names the contract, and a schema's file is looked for beside it. */
export function parseContract(text: string, file = "contract.yaml"): Contract {
  const format = contractFormat(file);
  const hinted = z.unknown().transform((written, context) => {
    // A blank `when:` would otherwise turn the contract off without a word.
    const isBlank = (written as { when?: unknown } | null)?.when === null;
    return parseWithHints(format, isBlank ? { ...(written as object), when: {} } : written, context);
  });
  const given = parseYaml(text, file, hinted, lists);
  const named = given.validations.flatMap(({ field, labels }) => (field === undefined ? [] : [{ field, labels }]));
  const inSchema = given.schema ? fieldsOf(given.schema.shape).map((field) => ({ field })) : [];
  return {
    name: parse(file).name,
    when: given.when,
    argument: given.argument,
    schema: given.schema,
    validations: given.validations,
    needsFields:
      Boolean(given.schema ?? given.confidence) ||
      given.validations.some(({ field, rules }) => field !== undefined || rules.some((one) => one.needsFields)),
    vocabulary: createVocabulary([...named, ...inSchema]),
    notation: {
      timeZone: given.time_zone ?? new Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC",
      dateOrder: given.date_order,
      decimalMark: given.decimal_mark,
    },
    confidence: given.confidence,
    strategy: given.model_strategy,
  };
}
