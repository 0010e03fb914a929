import { createContext, Script } from "node:vm";
import type { ErrorObject } from "ajv";
import type { Problem } from "../../judgement.ts";
import type { Contract } from "../contract.ts";
import type { Reading } from "../reading/read.ts";
import type { Schema } from "./compile.ts";
import { dataFromText } from "./from-text.ts";
import { problemOf } from "./words.ts";

const DEADLINE_MS = 1000;
/** Per megabyte of output. */
const MORE_MS = 500;
/** Of a larger output, only the first error is reported. */
const LARGE = 200_000;
const MOST_ERRORS = 10;

export function schemaProblems(
  schema: Schema,
  reading: Reading,
  contract: Contract,
  size: number,
  now: number,
): Problem[] {
  const problems: Problem[] = [];
  const documents = reading.roots.map((root) =>
    reading.outline ? dataFromText(root, schema.shape, contract, now, problems) : root.value,
  );
  if (documents.includes(undefined)) {
    const message = {
      en: "holds no JSON and none of the schema's fields; expected JSON that fits the schema",
      zh: "既没有 JSON，也没有 schema 中的任何字段；应给出符合 schema 的 JSON",
    };
    const required = schema.errorsIn({}, "all").filter(({ keyword }) => keyword === "required");
    return [{ rule: "unreadable", kind: "form", message }, ...required.map((error) => problemOf(error, {}))];
  }

  const validate = (): Problem[] =>
    documents.flatMap((data) =>
      telling(schema.errorsIn(data, size > LARGE ? "first" : "all")).map((error) => problemOf(error, data)),
    );
  try {
    const timeout = DEADLINE_MS + Math.ceil((MORE_MS * size) / 1e6);
    return problems.concat(schema.hasReferences ? within(timeout, validate) : validate());
  } catch (error) {
    const cause = (error as Error).message;
    const message = {
      en: `is too intricate to check against the schema (${cause})`,
      zh: `过于复杂，无法按 schema 校验（${cause}）`,
    };
    return [{ rule: "schema", kind: "form", message }];
  }
}

/** "Must match `then`" adds nothing to the errors of `then`. */
function telling(errors: ErrorObject[]): ErrorObject[] {
  return errors.filter(({ keyword }) => keyword !== "if" || errors.length === 1).slice(0, MOST_ERRORS);
}

let runner: { script: Script; context: { task?: () => Problem[] } } | undefined;

/** Only `vm` can interrupt code that never yields. */
function within(timeout: number, task: () => Problem[]): Problem[] {
  runner ??= { script: new Script("task()"), context: createContext({}) };
  runner.context.task = task;
  try {
    return runner.script.runInContext(runner.context, { timeout });
  } finally {
    runner.context.task = undefined;
  }
}
