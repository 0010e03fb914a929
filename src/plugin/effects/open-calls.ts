import { isDeepStrictEqual } from "node:util";
import type { Ticket } from "../../effects/operation.ts";
import type { Signs } from "../../effects/write.ts";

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
  /** Absent for a read. OpenClaw may give up on the first hook, and report that, before it has ended. */
  sent?: Promise<Sent[]>;
}

/** The id is the model's own, and some models give every call the same. */
export function takeCall(calls: OpenCall[], { id, tool, params }: OpenCall): OpenCall | undefined {
  const alike = calls.filter((call) => call.id === id && call.tool === tool);
  const call = (alike.length > 1 && alike.find((one) => isDeepStrictEqual(one.params, params))) || alike[0];
  if (call) calls.splice(calls.indexOf(call), 1);
  return call;
}
