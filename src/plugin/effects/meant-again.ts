import { AGAIN_COMMAND, AGAIN_NOTED_MESSAGE, NOTHING_TO_REPEAT_MESSAGE } from "../../effects/gate/messages.ts";
import type { Write } from "../../effects/write.ts";
import { asString } from "../../protocols/json.ts";
import type { ToolCallEvent, ToolVerdict } from "../host.ts";
import type { AgentRun } from "./agent-runs.ts";

// Only the model can tell a poll, or a second helping that the user asked for, from a slip. So it is asked.

export function nameOfCall(writes: readonly Write[]): string {
  return JSON.stringify(writes.map(({ intent, target, payload }) => [intent, target, payload]));
}

/** The command is answered here, so it needs neither a program nor an approval. */
export function answerAgain(run: AgentRun, { toolName, params }: ToolCallEvent): ToolVerdict | undefined {
  if (toolName !== "exec" || asString(params.command).trim() !== AGAIN_COMMAND) return undefined;
  if (run.offeredAgain === undefined) return { block: true, blockReason: NOTHING_TO_REPEAT_MESSAGE };
  run.meantAgain.add(run.offeredAgain);
  return { block: true, blockReason: AGAIN_NOTED_MESSAGE };
}
