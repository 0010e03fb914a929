import type { CommandLookup, Finding, LookOptions, Sought } from "./lookup.ts";
import { describeExit, runProgram } from "./program.ts";

/** Not 1 or 2, with which most programs report their own failure. */
const ABSENT_CODE = 3;
/** cmd.exe ignores a variable of more than 8191 characters. */
const OUTPUT_TAIL = 8000;

export async function lookByCommand(lookup: CommandLookup, sought: Sought, options: LookOptions): Promise<Finding> {
  const env = {
    ...options.env,
    ...lookup.env,
    CLAWMEND_KEY: sought.key,
    CLAWMEND_TARGET: sought.target,
    CLAWMEND_OUTPUT: sought.output.slice(-OUTPUT_TAIL).replaceAll("\0", ""),
  };
  const exit = await runProgram(lookup.command, [], { cwd: lookup.cwd, env, signal: options.signal, shell: true });
  if (exit.code === 0) return { is: "present", receipt: exit.stdout };
  return exit.code === ABSENT_CODE ? { is: "absent" } : { is: "unsure", reason: describeExit("the check", exit) };
}
