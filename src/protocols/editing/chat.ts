import { asArray, asObject, asString, isObject, type JsonObject } from "../json.ts";
import type { Call } from "../reply.ts";
import { type Change, type Editing, newId, nowInSeconds, pairCalls, type Slot, spreadText } from "./editing.ts";

const NO_USAGE = { prompt_tokens: 0, completion_tokens: 0, total_tokens: 0 };

export const chatEditing: Editing = {
  createStreamEditor() {
    let head: JsonObject = {};
    const chunk = (delta: JsonObject): JsonObject => ({ ...head, choices: [{ index: 0, delta, finish_reason: null }] });

    function passed(frame: JsonObject): void {
      const { id, object, created, model } = frame;
      if (choiceOf(frame)) head = { id, object, created, model };
    }

    function edit(frames: JsonObject[], { text, reasoning, calls }: Change): JsonObject[] {
      frames.forEach(passed);
      if (!frames.some(choiceOf) && (text || reasoning || calls)) frames.unshift(chunk({}));
      const last = frames.find((frame) => isFinished(choiceOf(frame))) ?? frames.findLast(choiceOf);
      if (!last) return frames;
      if (reasoning) {
        // In a chunk of its own, or a client that reads the content first would put it amid the answer.
        const first = frames.find((frame) => slotsOf(deltaOf(frame)).length > 0) ?? last;
        frames.splice(frames.indexOf(first), 0, chunk({ role: deltaOf(first).role, reasoning_content: reasoning }));
        delete deltaOf(first).role;
      }
      const choice = asObject(choiceOf(last));
      editChoice(choice, frames.map(deltaOf), text, calls);
      // Some clients read nothing from the chunk that finishes.
      if (isFinished(choice) && choice.delta && Object.values(messageOf(choice)).some(Boolean)) {
        frames.splice(frames.indexOf(last), 0, chunk(messageOf(choice)));
        choice.delta = {};
      }
      return frames;
    }

    return { passed, edit };
  },

  editDocument(document, { text, reasoning, calls }) {
    const choice = choiceOf(document);
    if (!choice) throw new Error("The reply has no choice to write into.");
    const message = messageOf(choice);
    if (reasoning) message.reasoning_content = asString(message.reasoning_content) + reasoning;
    editChoice(choice, [message], text, calls);
    if (calls) for (const call of asArray(message.tool_calls)) if (isObject(call)) delete call.index;
    if (message.content === "" && message.tool_calls) message.content = null;
  },

  blankDocument: (model) => ({
    ...headOf("chat.completion", model),
    choices: [{ index: 0, message: { role: "assistant", content: "" }, finish_reason: "stop" }],
    usage: NO_USAGE,
  }),

  blankStream(model) {
    const head = headOf("chat.completion.chunk", model);
    return [
      { ...head, choices: [{ index: 0, delta: { role: "assistant", content: "" }, finish_reason: null }] },
      { ...head, choices: [{ index: 0, delta: {}, finish_reason: "stop" }], usage: NO_USAGE },
    ];
  },
};

function headOf(object: string, model: string): JsonObject {
  return { id: newId("chatcmpl-"), object, created: nowInSeconds(), model };
}

function choiceOf(reply: JsonObject): JsonObject | undefined {
  return asArray(reply.choices)
    .filter(isObject)
    .find(({ index }) => !(typeof index === "number" && index > 0));
}

function messageOf(choice: JsonObject): JsonObject {
  if (!isObject(choice.delta ?? choice.message)) choice.delta = {};
  return asObject(choice.delta ?? choice.message);
}

function deltaOf(frame: JsonObject): JsonObject {
  return messageOf(choiceOf(frame) ?? {});
}

function isFinished(choice: JsonObject | undefined): boolean {
  return Boolean(choice?.finish_reason) && choice?.finish_reason !== "null";
}

/** `last` is the choice that ends these `deltas`. */
function editChoice(last: JsonObject, deltas: JsonObject[], text: string, calls: Change["calls"]): void {
  const end = messageOf(last);
  const slots = deltas.flatMap(slotsOf);
  if (slots.length > 0) spreadText(slots, text);
  else if (text) end.content = Array.isArray(end.content) ? [...end.content, { type: "text", text }] : text;
  if (!calls) return;

  const legacy = deltas.some((delta) => delta.function_call);
  const written = takeCalls(deltas);
  if (legacy && calls[0]) end.function_call = { name: calls[0].name, arguments: calls[0].argumentsText };
  else if (calls.length > 0) end.tool_calls = callsFor(written, calls);

  const announced = last.finish_reason === "tool_calls" || last.finish_reason === "function_call";
  if (calls.length === 0 && announced) last.finish_reason = "stop";
  else if (calls.length > 0 && !legacy && (written.length === 0 || last.finish_reason !== "length")) {
    last.finish_reason = "tool_calls";
  }
}

/** Mistral sends a list of parts. */
function slotsOf(delta: JsonObject): Slot[] {
  if (typeof delta.content === "string") return delta.content ? [[delta, "content"]] : [];
  const parts = asArray(delta.content).filter(isObject);
  return parts.filter((part) => part.type !== "thinking" && asString(part.text)).map((part) => [part, "text"]);
}

/** Removes the calls' pieces, and returns for each call the fields that it came with. */
function takeCalls(deltas: JsonObject[]): JsonObject[] {
  const calls: JsonObject[] = [];
  for (const delta of deltas) {
    for (const piece of asArray(delta.tool_calls).filter(isObject)) {
      const known = calls.findLast(({ index }) => index === piece.index);
      const repeats = piece.id ? piece.id === known?.id : Boolean(known?.id);
      if (nameOf(piece) && !repeats) calls.push({ ...piece });
      else if (known) merge(known, piece);
    }
    delete delta.tool_calls;
    delete delta.function_call;
  }
  return calls;
}

function merge(call: JsonObject, piece: JsonObject): void {
  const { custom } = call;
  if (isObject(custom)) custom.input = asString(custom.input) + asString(asObject(piece.custom).input);
  for (const [field, value] of Object.entries(piece)) call[field] ||= value;
}

function nameOf(call: JsonObject): string {
  return asString(asObject(call.function ?? call.custom).name);
}

function callsFor(written: JsonObject[], calls: readonly Call[]): JsonObject[] {
  const { successors } = pairCalls(
    written.map((call) => ({ id: call.id, name: nameOf(call) })),
    calls,
  );
  return calls.map((call, index) => {
    const was = written[successors.indexOf(call)] ?? {};
    if (was.custom) return { ...was, index };
    const target = { ...asObject(was.function), name: call.name, arguments: call.argumentsText || "{}" };
    return { ...was, index, id: call.id, type: was.type || "function", function: target };
  });
}
