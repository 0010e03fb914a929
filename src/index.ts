import { createRequire } from "node:module";
import { commandAction } from "./effects/run/command-action.ts";
import { functionAction } from "./effects/run/function-action.ts";
import { runAction } from "./effects/run/run.ts";
import type { CommandOptions, CommandOutput, FunctionOptions, FunctionOutput, RunResult } from "./effects/run/types.ts";
import type { Contract } from "./output/contracts/contract.ts";
import type { Judgement } from "./output/judgement.ts";
import type { VerifyOptions } from "./verify.ts";

export { UsageError } from "./config/usage-error.ts";
export type * from "./effects/run/types.ts";
export type { Confidence, CrossCheck, Problem, Unchecked } from "./output/judgement.ts";
export type { Models } from "./output/rules/rule.ts";
export type { Contract, Judgement, VerifyOptions };

/**
 * Runs a command or a function at most once per key, across processes and crashes, as `clawmend run` does.
 * Every outcome is a result. It rejects only with a `UsageError`, before anything is run.
 */
export function runOnce(options: CommandOptions): Promise<RunResult<CommandOutput>>;
export function runOnce<Value>(options: FunctionOptions<Value>): Promise<RunResult<FunctionOutput<Value>>>;
export async function runOnce(options: CommandOptions | FunctionOptions<unknown>): Promise<RunResult<unknown>> {
  return runAction<unknown>("command" in options ? commandAction(options) : functionAction(options), options);
}

function contracts(): typeof import("./library-contracts.ts") {
  return createRequire(import.meta.url)("./library-contracts.js");
}

/** Reads a contract's file. It throws a `UsageError` that names the line of each mistake. */
export function loadContract(file: string): Contract {
  return contracts().loadContract(file);
}

/** Reads a contract's YAML. `file` names it, and a schema's file is looked for beside that. */
export function parseContract(text: string, file?: string): Contract {
  return contracts().parseContract(text, file);
}

/**
 * Checks an output, as `clawmend verify` and the relay do. Bytes are read as UTF-8, and other data is taken as JSON.
 * Every outcome is a result. It rejects only with a `UsageError`: for an output that is neither text nor JSON data,
 * such as a Promise, and for options that do not fit together.
 */
export async function verify(contract: Contract, output: unknown, options: VerifyOptions = {}): Promise<Judgement> {
  return contracts().verifyOutput(contract, output, options);
}
