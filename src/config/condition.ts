import { createRequire } from "node:module";
import type { Environment } from "@marcbachmann/cel-js";
import { z } from "zod";

/** What a fallback's condition may ask about. */
export interface Circumstances {
  /** The request's failed attempts so far, on all models. */
  retries: number;
  /** How many of those were invalid outputs. */
  invalid: number;
  /** The HTTP status of the last failure, or 0. */
  status: number;
  /** Its class, as the journal names it. */
  error: string;
  tokens: number;
  background: boolean;
}

export type Condition = (circumstances: Circumstances) => boolean;

const TYPES: Record<keyof Circumstances, string> = {
  retries: "int",
  invalid: "int",
  status: "int",
  error: "string",
  tokens: "int",
  background: "bool",
};

let environment: Environment | undefined;

/** Most configs have no condition, and every command reads the config. */
function loadEnvironment(): Environment {
  const cel: typeof import("@marcbachmann/cel-js") = createRequire(import.meta.url)("@marcbachmann/cel-js");
  const created = new cel.Environment({ limits: { maxAstNodes: 500 } });
  for (const [name, type] of Object.entries(TYPES)) created.registerVariable(name, type);
  return created;
}

/** A CEL expression, checked for its names and types. */
export const condition = z.string().transform((source, context): Condition => {
  environment ??= loadEnvironment();
  const { valid, type, error } = environment.check(source);
  // Each of these can take time without bound.
  const call = /\.\s*(matches|all|exists|exists_one|map|filter)\s*\(/.exec(source)?.[1];
  const problem = call ? `${call}() is not allowed` : valid ? `it gives ${type}, not true or false` : error?.message;
  if (call || type !== "bool") {
    context.addIssue(`${problem?.split("\n")[0]}. A condition compares ${Object.keys(TYPES).join(", ")}`);
    return z.NEVER;
  }
  const evaluate = environment.parse(source);
  return (circumstances) => {
    const entries = Object.entries(circumstances);
    try {
      return evaluate(
        Object.fromEntries(entries.map(([name, is]) => [name, typeof is === "number" ? BigInt(is) : is])),
      );
    } catch {
      // Such as a division by zero.
      return false;
    }
  };
});
