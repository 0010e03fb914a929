import type { CallContext, Recognised, ToolCall } from "./call.ts";
import { recogniseExec } from "./exec.ts";
import { findRule } from "./rules.ts";
import { toolWrites } from "./tools/tools.ts";

/** The writes that a tool call is about to make. Undefined if it makes none. */
export function recognise(call: ToolCall, context: CallContext): Recognised | undefined {
  try {
    if (call.tool === "exec") {
      return findRule(context.rules, "tool", "exec")?.write === false ? undefined : recogniseExec(call.params, context);
    }
    const writes = toolWrites(call, context);
    return writes.length > 0 ? { writes } : undefined;
  } catch {
    // A call that we cannot read must still run.
    return undefined;
  }
}
