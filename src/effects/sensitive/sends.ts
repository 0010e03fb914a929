import type { CallContext, ToolCall } from "../recognise/call.ts";
import { messageWrites } from "../recognise/tools/message.ts";
import type { Write } from "../write.ts";

/** The writes that carry something out. A script that cannot be read is none, nor is anything in the current chat. */
export function sendsAmong(writes: readonly Write[], { tool }: ToolCall, context: CallContext): Write[] {
  const here = tool === "message" ? messageWrites({ action: "send" }, context)[0]?.target : undefined;
  const isHere = ({ target }: Write): boolean =>
    here !== undefined && (target === here || target.startsWith(`${here} `) || target.startsWith(`${here}:topic:`));
  return writes.filter((write) => !write.onlyPossible && !isHere(write));
}
