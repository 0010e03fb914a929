import { asArray, asObject, asString, isObject, type JsonObject } from "../json.ts";
import type { Call } from "../reply.ts";
import {
  argumentsOf,
  type Change,
  type Editing,
  newId,
  pairCalls,
  type Slot,
  type StreamEditor,
  spreadText,
} from "./editing.ts";

const NO_USAGE = { input_tokens: 0, output_tokens: 0 };

export const messagesEditing: Editing = {
  createStreamEditor: () => new MessagesEditor(),

  editDocument(document, { text, calls }) {
    let blocks = asArray(document.content).filter(isObject);
    const slots = blocks.filter(isText).map((block): Slot => [block, "text"]);
    const firstCall = blocks.findIndex(isCall);
    if (slots.length > 0) spreadText(slots, text);
    else blocks.splice(firstCall < 0 ? blocks.length : firstCall, 0, { type: "text", text });
    if (calls) {
      const { successors, added } = pairCalls(blocks.filter(isCall), calls);
      blocks = blocks.flatMap((block) => {
        if (!isCall(block)) return [block];
        const call = successors.shift();
        return call ? [blockOf(call, block)] : [];
      });
      blocks.push(...added.map((call) => blockOf(call)));
      setStopReason(document, calls, firstCall >= 0);
    }
    // The provider would refuse an empty text block in the next request.
    document.content = blocks.filter((block) => !isText(block) || block.text);
  },

  blankDocument: (model) => ({
    id: newId("msg_"),
    type: "message",
    role: "assistant",
    model,
    content: [],
    stop_reason: "end_turn",
    stop_sequence: null,
    usage: NO_USAGE,
  }),

  blankStream: (model) => [
    { type: "message_start", message: { ...messagesEditing.blankDocument(model), stop_reason: null } },
    { type: "message_delta", delta: { stop_reason: "end_turn", stop_sequence: null }, usage: NO_USAGE },
    { type: "message_stop" },
  ],
};

class MessagesEditor implements StreamEditor {
  /** Blocks come and go, so the client's index for a block may not be the provider's. */
  readonly #indexes = new Map<unknown, number>();
  #nextIndex = 0;
  /** The start of the text block that has not stopped. */
  #openText: JsonObject | undefined;
  /** The frames of a text block that is empty so far, and is left out if it stays so. */
  #unopened: JsonObject[] = [];

  passed(frame: JsonObject): void {
    this.#follow(frame);
    if (frame.type !== "content_block_start") return;
    this.#indexes.set(frame.index, Number(frame.index));
    this.#nextIndex = Number(frame.index) + 1;
  }

  edit(frames: JsonObject[], { text, calls, thinking }: Change): JsonObject[] {
    const slots = frames.flatMap(slotsOf);
    if (slots.length > 0) spreadText(slots, text);
    else if (text) this.#addText(frames, text);
    return (calls ? withCalls(frames, calls) : frames)
      .flatMap((frame) => this.#unlessEmpty(frame, thinking))
      .map((frame) => ("index" in frame ? { ...frame, index: this.#indexOf(frame.index) } : frame));
  }

  #addText(frames: JsonObject[], text: string): void {
    const delta = { type: "text_delta", text };
    const firstCall = frames.findIndex(startsCall);
    if (this.#openText) frames.unshift({ type: "content_block_delta", index: this.#openText.index, delta });
    else frames.splice(firstCall < 0 ? endOf(frames) : firstCall, 0, ...framesOf({ type: "text", text: "" }, delta));
  }

  #follow(frame: JsonObject): void {
    if (isText(asObject(frame.content_block))) this.#openText = frame;
    else if (frame.type === "content_block_stop" && frame.index === this.#openText?.index) this.#openText = undefined;
  }

  #unlessEmpty(frame: JsonObject, thinking = false): JsonObject[] {
    this.#follow(frame);
    const [start] = this.#unopened;
    const isDelta = asObject(frame.delta).type === "text_delta";
    const counts = slotsOf(frame).length > 0 || (isDelta && thinking);
    if (isDelta && !counts) return [];
    if (frame !== this.#openText && !(start && start.index === frame.index)) return [frame];
    if (counts) return [...this.#unopened.splice(0), frame];
    if (frame === this.#openText) this.#unopened = [frame];
    else if (frame.type === "content_block_stop") this.#unopened = [];
    else this.#unopened.push(frame);
    return [];
  }

  #indexOf(index: unknown): number {
    const known = this.#indexes.get(index) ?? this.#nextIndex++;
    this.#indexes.set(index, known);
    return known;
  }
}

const isText = (block: JsonObject): boolean => block.type === "text";
const isCall = (block: JsonObject): boolean => block.type === "tool_use";
const startsCall = (frame: JsonObject): boolean => isCall(asObject(frame.content_block));

function slotsOf(frame: JsonObject): Slot[] {
  const holder = asObject(frame.delta ?? frame.content_block);
  return (isText(holder) || holder.type === "text_delta") && asString(holder.text) ? [[holder, "text"]] : [];
}

function endOf(frames: JsonObject[]): number {
  const at = frames.findIndex(({ type }) => type === "message_delta" || type === "message_stop");
  return at < 0 ? frames.length : at;
}

/** Each call stays in its place, since signed thinking may stand between two of them. */
function withCalls(frames: JsonObject[], calls: readonly Call[]): JsonObject[] {
  const starts = frames.filter(startsCall);
  const { successors, added } = pairCalls(
    starts.map((start) => asObject(start.content_block)),
    calls,
  );
  const edited = frames.flatMap((frame) => {
    const call = successors[starts.indexOf(frame)];
    if (call) return callFrames(call, asObject(frame.content_block));
    return "index" in frame && starts.some(({ index }) => index === frame.index) ? [] : [frame];
  });
  for (const { type, delta } of edited) {
    if (type === "message_delta" && isObject(delta)) setStopReason(delta, calls, starts.length > 0);
  }
  return edited.toSpliced(endOf(edited), 0, ...added.flatMap((call) => callFrames(call)));
}

function blockOf(call: Call, was: JsonObject = {}): JsonObject {
  return { ...was, type: "tool_use", id: call.id, name: call.name, input: argumentsOf(call) };
}

function callFrames(call: Call, was?: JsonObject): JsonObject[] {
  const delta = { type: "input_json_delta", partial_json: call.argumentsText || "{}" };
  return framesOf({ ...blockOf(call, was), input: {} }, delta);
}

/** A block of our own, which is given its index when it is sent. */
function framesOf(content_block: JsonObject, delta: JsonObject): JsonObject[] {
  const index = Symbol();
  return [
    { type: "content_block_start", index, content_block },
    { type: "content_block_delta", index, delta },
    { type: "content_block_stop", index },
  ];
}

function setStopReason(holder: JsonObject, calls: readonly Call[], hadCalls: boolean): void {
  if (calls.length === 0 && holder.stop_reason === "tool_use") holder.stop_reason = "end_turn";
  else if (calls.length > 0 && (!hadCalls || holder.stop_reason !== "max_tokens")) {
    Object.assign(holder, { stop_reason: "tool_use", stop_sequence: null });
  }
}
