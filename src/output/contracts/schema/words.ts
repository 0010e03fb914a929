import type { ErrorObject } from "ajv";
import type { Problem } from "../../judgement.ts";
import { listed, shown } from "../../rules/text/shown.ts";
import { pathText } from "../reading/json.ts";
import { pointerSteps } from "./shape.ts";

type Expectation = (params: ErrorObject["params"]) => [en: string, zh: string];

const bound: Expectation = ({ comparison, limit }) => [`a number ${comparison} ${limit}`, `应 ${comparison} ${limit}`];
const counted =
  (en: string, zh: string): Expectation =>
  ({ limit }) => [en.replace("#", limit), zh.replace("#", limit)];

const EXPECTED: Record<string, Expectation> = {
  type: ({ type }) => [`the type ${[type].flat().join(" or ")}`, `类型应为 ${[type].flat().join(" 或 ")}`],
  enum: ({ allowedValues }) => [`one of ${listed(allowedValues)}`, `应为以下之一：${listed(allowedValues)}`],
  const: ({ allowedValue }) => [shown(allowedValue), `应为 ${shown(allowedValue)}`],
  minimum: bound,
  maximum: bound,
  exclusiveMinimum: bound,
  exclusiveMaximum: bound,
  multipleOf: ({ multipleOf }) => [`a multiple of ${multipleOf}`, `应为 ${multipleOf} 的倍数`],
  minLength: counted("at least # characters", "至少应有 # 个字符"),
  maxLength: counted("at most # characters", "最多 # 个字符"),
  minItems: counted("at least # items", "至少应有 # 项"),
  maxItems: counted("at most # items", "最多 # 项"),
  minProperties: counted("at least # fields", "至少应有 # 个字段"),
  maxProperties: counted("at most # fields", "最多 # 个字段"),
  pattern: ({ pattern }) => [`text that matches ${pattern}`, `应匹配 ${pattern}`],
  format: ({ format }) => {
    const example = FORMAT_EXAMPLES[format];
    return [
      `the format ${format}${example ? `, as in ${example}` : ""}`,
      `格式应为 ${format}${example ? `，如 ${example}` : ""}`,
    ];
  },
  uniqueItems: ({ repeated }) => [`${shown(repeated)} only once`, `${shown(repeated)} 只能出现一次`],
  anyOf: () => ["one of the forms that the schema allows", "应符合 schema 允许的形式之一"],
  oneOf: () => ["exactly one of the forms that the schema allows", "应恰好符合 schema 允许的一种形式"],
};

const FORMAT_EXAMPLES: Record<string, string> = {
  date: "YYYY-MM-DD",
  time: "HH:MM:SS+HH:MM",
  "date-time": "YYYY-MM-DDTHH:MM:SS+HH:MM",
};

export function problemOf(
  { instancePath, keyword, params, data, message, schema }: ErrorObject,
  root: unknown,
): Problem {
  let at = root;
  const path = pointerSteps(instancePath).map((step) => {
    const isIndex = Array.isArray(at);
    at = Object(at)[step];
    return isIndex ? Number(step) : step;
  });
  const problem = (steps: unknown[], rule: string, en: string, zh: string): Problem => ({
    field: pathText([...path, ...steps.map(String)]) || undefined,
    rule,
    kind: "form",
    message: { en, zh },
  });

  if (params.missingProperty !== undefined) return problem([params.missingProperty], "missing", "is missing", "缺失");
  const extra = params.additionalProperty ?? params.unevaluatedProperty;
  if (extra !== undefined)
    return problem([extra], "schema", "is not in the schema; leave it out", "不在 schema 中；请删去");
  const found = shown(data ?? at);
  const clause = `${keyword}: ${shown(schema)}`;
  const [en, zh] = EXPECTED[keyword]?.(params) ?? [
    `what the schema says (${clause}): it ${message}`,
    `应满足 schema 的 ${clause}`,
  ];
  return problem([], "schema", `is ${found}; expected ${en}`, `为 ${found}；${zh}`);
}
