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
 * The id is the model's own, and some models give every call the same. A repeat that we turn away has the params of
 * the call that is still running too, and its end must not be taken for that one's.
 */
export function takeCall(calls: OpenCall[], { id, tool, params, blocked }: OpenCall): OpenCall | undefined {
  const alike = calls.filter((call) => call.id === id && call.tool === tool);
  const equal = alike.length > 1 ? alike.filter((one) => isDeepStrictEqual(one.params, params)) : [];
  const candidates = equal.length > 0 ? equal : alike;
  const call = candidates.find((one) => Boolean(one.blocked) === blocked) ?? candidates[0];
  if (call) calls.splice(calls.indexOf(call), 1);
  return call;
}
