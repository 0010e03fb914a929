import { asArray, asObject, asString, isObject, type JsonObject } from "../json.ts";
import type { Call } from "../reply.ts";
import { LAST_EVENTS } from "../responses.ts";
import {
  type Change,
  type Editing,
  newId,
  nowInSeconds,
  pairCalls,
  type Slot,
  type StreamEditor,
  spreadText,
} from "./editing.ts";

const TEXT_DELTA = "response.output_text.delta";
const ITEM_ADDED = "response.output_item.added";
const ITEM_DONE = "response.output_item.done";
const NO_USAGE = {
  input_tokens: 0,
  input_tokens_details: { cached_tokens: 0 },
  output_tokens: 0,
  output_tokens_details: { reasoning_tokens: 0 },
  total_tokens: 0,
};

// A message stays even when it is left empty: OpenAI refuses a reasoning item without the item that followed it.
export const responsesEditing: Editing = {
  createStreamEditor: () => new ResponsesEditor(),
  editDocument,
  blankDocument: (model) => ({
    id: newId("resp_"),
    object: "response",
    created_at: nowInSeconds(),
    model,
    status: "completed",
    error: null,
    incomplete_details: null,
    output: [],
    usage: NO_USAGE,
  }),
  blankStream(model) {
    const response = responsesEditing.blankDocument(model);
    const begun = { ...response, status: "in_progress", usage: null };
    return [
      { type: "response.created", sequence_number: 0, response: begun },
      { type: "response.in_progress", response: begun },
      { type: "response.completed", response },
    ];
  },
};

function editDocument(response: JsonObject, { text, calls }: Change): void {
  const parts = outputOf(response).flatMap(textPartsOf);
  spreadText(parts.map(slotOf), text);
  const { successors, added } = itemsFor(outputOf(response).filter(isCall), calls);
  setOutput(response, successors, parts.length === 0 && text ? [messageOf(text), ...added] : added);
}

/** A stream says its text as deltas, and then four more times: for the text, the part, the item and the response. */
class ResponsesEditor implements StreamEditor {
  /** The text that the client has for each part, in order. */
  readonly #said = new Map<string, string>();
  /** The latest delta of a part that is not done. */
  #openPart: JsonObject | undefined;
  #sawDelta = false;
  #sawItem = false;
  #items = 0;
  #sequence: number | undefined;

  passed(frame: JsonObject): void {
    this.#follow(frame);
    if (typeof frame.sequence_number === "number") this.#sequence = frame.sequence_number + 1;
  }

  edit(frames: JsonObject[], change: Change): JsonObject[] {
    const last = frames.find(({ type }) => LAST_EVENTS.has(asString(type)));
    const response = asObject(last?.response);
    const hasOutput = outputOf(response).length > 0;
    this.#sawDelta ||= frames.some(({ type }) => type === TEXT_DELTA);
    this.#sawItem ||= this.#sawDelta || frames.some(endsContent);
    if (typeof frames[0]?.sequence_number === "number") this.#sequence ??= frames[0].sequence_number;
    // A compatible server may send nothing but the last event.
    if (!this.#sawItem && outputOf(response).some(({ type }) => type !== "reasoning")) {
      editDocument(response, change);
      return frames;
    }

    const placed = this.#placeText(frames, change.text);
    for (const frame of frames) this.#follow(frame);
    for (const frame of frames) this.#repeatText(frame);
    const written = callsIn(frames);
    const { successors, added } = itemsFor([...written.values()], change.calls);
    if (!placed) added.unshift(messageOf(change.text));
    // ChatGPT's backend leaves the items out of the last event.
    if (hasOutput || (isObject(last?.response) && !this.#sawItem)) {
      this.#repeatAllText(outputOf(response).flatMap(textPartsOf));
      setOutput(response, successors, added);
    }

    const edited = change.calls ? this.#withCalls(frames, [...written.keys()], successors) : frames;
    const end = last ? edited.indexOf(last) : edited.length;
    edited.splice(end, 0, ...added.flatMap((item) => framesOf(item, this.#items++)));
    if (this.#sequence !== undefined) for (const frame of edited) frame.sequence_number = this.#sequence++;
    return edited;
  }

  /** False if there is no part to put the text in. */
  #placeText(frames: JsonObject[], text: string): boolean {
    const slots = frames.flatMap((frame): Slot[] => {
      if (this.#sawDelta) return frame.type === TEXT_DELTA ? [[frame, "delta"]] : [];
      return frame.type === ITEM_DONE ? textPartsOf(asObject(frame.item)).map(slotOf) : [];
    });
    spreadText(slots, text);
    if (slots.length > 0 || !text) return true;
    if (this.#openPart) frames.unshift({ ...this.#openPart, delta: text });
    return this.#openPart !== undefined;
  }

  #follow(frame: JsonObject): void {
    const { type, output_index: index } = frame;
    if (typeof index === "number") this.#items = Math.max(this.#items, index + 1);
    if (type === TEXT_DELTA) {
      const key = keyOf(frame);
      this.#said.set(key, (this.#said.get(key) ?? "") + asString(frame.delta));
      this.#openPart = frame;
      this.#sawDelta = true;
    } else if (asString(type).endsWith(".done") && index === this.#openPart?.output_index) {
      this.#openPart = undefined;
    }
    if (!endsContent(frame)) return;
    this.#sawItem = true;
    for (const [key, part] of keyedPartsOf(frame)) {
      if (!this.#said.has(key)) this.#said.set(key, this.#sawDelta ? "" : asString(part.text));
    }
  }

  #repeatText(frame: JsonObject): void {
    const set = (holder: unknown, key: string): void => {
      if (isObject(holder) && this.#said.has(key)) holder.text = this.#said.get(key);
    };
    if (frame.type === "response.output_text.done") set(frame, keyOf(frame));
    else if (frame.type === "response.content_part.done") set(frame.part, keyOf(frame));
    else if (frame.type === ITEM_DONE) for (const [key, part] of keyedPartsOf(frame)) set(part, key);
  }

  /** By order, because a server's indexes do not always match its last event. */
  #repeatAllText(parts: JsonObject[]): void {
    const said = [...this.#said.values()];
    for (const [at, part] of parts.entries())
      part.text = at < parts.length - 1 ? (said[at] ?? "") : said.slice(at).join("");
  }

  /** Each call stays in its place, after the reasoning that led to it. */
  #withCalls(frames: JsonObject[], places: unknown[], successors: (JsonObject | undefined)[]): JsonObject[] {
    const removed = places.filter((place, at) => typeof place === "number" && !successors[at]);
    const shifted = (index: number): number => index - removed.filter((place) => Number(place) < index).length;
    const waiting = [...successors];
    this.#items -= removed.length;
    return frames.flatMap((frame) => {
      const at = places.indexOf(placeOf(frame));
      const index = typeof frame.output_index === "number" ? shifted(frame.output_index) : undefined;
      if (at < 0) return Object.assign(frame, { output_index: index });
      const item = waiting[at];
      waiting[at] = undefined;
      return item ? framesOf(item, index) : [];
    });
  }
}

const isCall = ({ type }: JsonObject): boolean => type === "function_call" || type === "custom_tool_call";
const slotOf = (part: JsonObject): Slot => [part, "text"];
const outputOf = (response: JsonObject): JsonObject[] => asArray(response.output).filter(isObject);
const placeOf = (frame: JsonObject): unknown => frame.output_index ?? frame.item_id ?? asObject(frame.item).id ?? frame;
const keyOf = (frame: JsonObject, part = frame.content_index): string => `${frame.output_index ?? 0} ${part ?? 0}`;

function endsContent(frame: JsonObject): boolean {
  return frame.type === ITEM_DONE && asObject(frame.item).type !== "reasoning";
}

function textPartsOf(item: JsonObject): JsonObject[] {
  const parts = item.type === "message" ? asArray(item.content).filter(isObject) : [];
  return parts.filter((part) => typeof part.text === "string");
}

function keyedPartsOf(frame: JsonObject): [string, JsonObject][] {
  const item = asObject(frame.item);
  return textPartsOf(item).map((part) => [keyOf(frame, asArray(item.content).indexOf(part)), part]);
}

/** The provider's calls by their place, each in its latest form. */
function callsIn(frames: JsonObject[]): Map<unknown, JsonObject> {
  const framed = frames.filter((frame) => isCall(asObject(frame.item)));
  return new Map(framed.map((frame) => [placeOf(frame), asObject(frame.item)]));
}

function itemsFor(
  written: JsonObject[],
  calls: readonly Call[] | undefined,
): { successors: (JsonObject | undefined)[]; added: JsonObject[] } {
  if (!calls) return { successors: [], added: [] };
  const { successors, added } = pairCalls(
    written.map(({ call_id, name }) => ({ id: call_id, name })),
    calls,
  );
  return {
    successors: successors.map((call, at) => call && itemOf(call, written[at])),
    added: added.map((call) => itemOf(call)),
  };
}

function itemOf({ id, name, argumentsText }: Call, was: JsonObject = { id: newId("fc_") }): JsonObject {
  if (was.type === "custom_tool_call") return was;
  return { ...was, type: "function_call", call_id: id, name, arguments: argumentsText || "{}", status: "completed" };
}

function messageOf(text: string): JsonObject {
  const content = [{ type: "output_text", text, annotations: [] }];
  return { type: "message", id: newId("msg_"), role: "assistant", status: "completed", content };
}

/** A call for which `successors` has no place stays as it is. */
function setOutput(response: JsonObject, successors: (JsonObject | undefined)[], added: JsonObject[]): void {
  const waiting = [...successors];
  const kept = outputOf(response).flatMap((item) =>
    isCall(item) && waiting.length > 0 ? (waiting.shift() ?? []) : item,
  );
  response.output = [...kept, ...added];
  if (typeof response.output_text !== "string") return;
  response.output_text = outputOf(response)
    .flatMap(textPartsOf)
    .map((part) => part.text)
    .join("");
}

function framesOf(item: JsonObject, output_index: number | undefined): JsonObject[] {
  const [begun, ...middle] = stepsOf(item);
  return [
    { type: ITEM_ADDED, output_index, item: { ...item, ...begun, status: "in_progress" } },
    ...middle.map((step) => ({ ...step, item_id: item.id, output_index })),
    { type: ITEM_DONE, output_index, item },
  ];
}

/** What an item lacks when it is added, and then the events that fill it. */
function stepsOf(item: JsonObject): JsonObject[] {
  const [part] = textPartsOf(item);
  if (part) {
    return [
      { content: [] },
      { type: "response.content_part.added", content_index: 0, part: { ...part, text: "" } },
      { type: TEXT_DELTA, content_index: 0, delta: part.text, logprobs: [] },
      { type: "response.output_text.done", content_index: 0, text: part.text, logprobs: [] },
      { type: "response.content_part.done", content_index: 0, part },
    ];
  }
  const field = item.type === "function_call" ? "arguments" : "input";
  return [
    { [field]: "" },
    { type: `response.${item.type}_${field}.delta`, delta: item[field] },
    { type: `response.${item.type}_${field}.done`, name: item.name, [field]: item[field] },
  ];
}
