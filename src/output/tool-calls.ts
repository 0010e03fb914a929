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
  readonly #bySlot = new Map<unknown, { call: ToolCall; nesting: Nesting }>();

  push(piece: ToolCallEvent): void {
    let open = this.#bySlot.get(piece.slot);
    if (open === undefined || startsAnother(open.call, open.nesting, piece)) {
      open = { call: { id: piece.id ?? "", name: "", argumentsText: "" }, nesting: new Nesting() };
      this.#bySlot.set(piece.slot, open);
      this.all.push(open.call);
    }
    if (piece.whole) open.nesting = new Nesting();
    const { call, nesting } = open;
    nesting.push(piece.argumentsText);
    call.name ||= piece.name ?? "";
    call.argumentsText = piece.whole ? piece.argumentsText : call.argumentsText + piece.argumentsText;
  }
}

/** Tells unfinished JSON without reading it again from its start, which for every piece would take quadratic time. */
class Nesting {
  #unread = "";
  #depth = 0;
  #inString = false;
  #escaped = false;

  push(piece: string): void {
    this.#unread += piece;
  }

  isOpen(): boolean {
    for (const character of this.#unread) {
      if (this.#escaped) this.#escaped = false;
      else if (character === '"') this.#inString = !this.#inString;
      else if (this.#inString) this.#escaped = character === "\\";
      else if (character === "{") this.#depth++;
      else if (character === "}") this.#depth--;
    }
    this.#unread = "";
    return this.#inString || this.#depth !== 0;
  }
}

/** Gemini and others give parallel calls the same index, or none; still others repeat the name on every piece. */
function startsAnother(call: ToolCall, nesting: Nesting, piece: ToolCallEvent): boolean {
  if (!piece.name || !call.name || piece.whole) return false;
  if (call.argumentsText === "") return piece.name !== call.name;
  const looksNew = piece.argumentsText.startsWith("{") || (Boolean(piece.id) && piece.id !== call.id);
  return looksNew && !nesting.isOpen() && hasSoundArguments(call);
}

/** A call to a tool without parameters may have no arguments at all. */
export function hasSoundArguments({ argumentsText }: ToolCall): boolean {
  return argumentsText.trim() === "" || parseJson(argumentsText) !== undefined;
}
