import { commandAction } from "./effects/run/command-action.ts";
import { functionAction } from "./effects/run/function-action.ts";
import { runAction } from "./effects/run/run.ts";
import type { CommandOptions, CommandOutput, FunctionOptions, FunctionOutput, RunResult } from "./effects/run/types.ts";

export { UsageError } from "./config/usage-error.ts";
export type * from "./effects/run/types.ts";

/**
 * Runs a command or a function at most once per key, across processes and crashes, as `clawmend run` does.
 * Every outcome is a result. It rejects only with a `UsageError`, before anything is run.
 */
export function runOnce(options: CommandOptions): Promise<RunResult<CommandOutput>>;
export function runOnce<Value>(options: FunctionOptions<Value>): Promise<RunResult<FunctionOutput<Value>>>;
export async function runOnce(options: CommandOptions | FunctionOptions<unknown>): Promise<RunResult<unknown>> {
  return runAction<unknown>("command" in options ? commandAction(options) : functionAction(options), options);
}
