import { isDeepStrictEqual } from "node:util";
import type { Ticket } from "../../effects/operation.ts";
import type { Signs } from "../../effects/write.ts";
import type { ToolCallEvent } from "../host.ts";

export interface Sent {
  ticket: Ticket;
  signs: Signs | undefined;
}

/** A tool call between its two hooks. */
export interface OpenCall {
  id: string | undefined;
  tool: string;
  /** As we let it go. */
  params: Record<string, unknown>;
  /** We added to its command. */
  rewritten?: boolean;
  /** We turned it away. */
  blocked?: boolean;
  /** Absent for a read. OpenClaw may give up on the first hook, and report that, before it has ended. */
  sent?: Promise<Sent[]>;
}

export function openCallOf({ toolCallId, toolName, params }: ToolCallEvent): OpenCall {
  return { id: toolCallId, tool: toolName, params };
}

/**
 * The id is the model's own, and OpenClaw makes it unique only within one message. The end of a call that we turned away
 * may carry the params of one that is still running, and must not be taken for that one's.
 */
export function takeCall(calls: OpenCall[], { id, tool, params, blocked }: OpenCall): OpenCall | undefined {
  const alike = calls.filter((call) => call.id === id && call.tool === tool);
  const fitting = alike.filter((call) => Boolean(call.blocked) === blocked);
  const candidates = fitting.length > 0 ? fitting : alike;
  const call =
    (candidates.length > 1 && candidates.find((one) => isDeepStrictEqual(one.params, params))) || candidates[0];
  if (call) calls.splice(calls.indexOf(call), 1);
  return call;
}
