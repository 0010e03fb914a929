import { parseJson } from "../protocols/json.ts";
import type { ToolCallEvent } from "../protocols/protocol.ts";

export interface ToolCall {
  id: string;
  name: string;
  argumentsText: string;
}

/** Puts a reply's tool calls together from their pieces. */
export class ToolCalls {
  readonly all: ToolCall[] = [];
  readonly #bySlot = new Map<unknown, ToolCall>();

  push(piece: ToolCallEvent): void {
    let call = this.#bySlot.get(piece.slot);
    if (call === undefined || startsAnother(call, piece)) {
      call = { id: piece.id ?? "", name: "", argumentsText: "" };
      this.#bySlot.set(piece.slot, call);
      this.all.push(call);
    }
    call.name ||= piece.name ?? "";
    call.argumentsText = piece.whole ? piece.argumentsText : call.argumentsText + piece.argumentsText;
  }
}

/** Gemini and others give parallel calls the same index, or none; still others repeat the name on every piece. */
function startsAnother(call: ToolCall, piece: ToolCallEvent): boolean {
  if (!piece.name || !call.name || piece.whole) return false;
  if (call.argumentsText === "") return piece.name !== call.name;
  const looksNew = piece.argumentsText.startsWith("{") || (Boolean(piece.id) && piece.id !== call.id);
  return looksNew && hasSoundArguments(call);
}

/** A call to a tool without parameters may have no arguments at all. */
export function hasSoundArguments({ argumentsText }: ToolCall): boolean {
  return argumentsText.trim() === "" || parseJson(argumentsText) !== undefined;
}
