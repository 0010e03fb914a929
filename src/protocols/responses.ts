import { chat } from "./chat.ts";
import { asArray, asCount, asJsonText, asObject, asString, type JsonObject, textOf } from "./json.ts";
import type { Emit, HistoryItem, Protocol } from "./protocol.ts";

export const LAST_EVENTS = new Set(["response.completed", "response.done", "response.incomplete", "response.failed"]);

/** OpenAI Responses. */
export const responses: Protocol = {
  name: "responses",
  path: /\/responses\/?$/,
  framing: "sse",
  streamsByDefault: false,
  needsEnd: false,
  // Both repeat the request's instructions and tools.
  skippedEvents: new Set(["response.created", "response.in_progress"]),
  messagesOf: ({ input }) => (typeof input === "string" ? [{ role: "user", content: input }] : asArray(input)),
  readMessage,
  createFrameReader,
  readDocument(document, emit) {
    for (const { type, content, summary } of asArray(document.output).map(asObject)) {
      if (type === "reasoning") emit({ type: "reasoning", text: textOf(content) || textOf(summary) });
    }
    readOutput(document, emit);
    readStatus(document.status, document, emit);
    return Array.isArray(document.output);
  },
  // The API's own error event is flat, but the SDK throws only on a nested `error`.
  errorBody: (error) => ({ type: "error", code: error.code, message: error.message, ...chat.errorBody(error) }),
  errorEvent: "error",
};

function createFrameReader(emit: Emit): (frame: JsonObject) => void {
  // Compatible servers may skip the deltas, or all but the last event; then the summaries are the content.
  let sawText = false;
  let sawItem = false;

  return (frame) => {
    const type = asString(frame.type);
    const slot = frame.output_index ?? frame.item_id ?? asObject(frame.item).id;
    if (type === "response.output_text.delta") {
      sawText = true;
      emit({ type: "text", text: asString(frame.delta) });
    } else if (type === "response.function_call_arguments.delta") {
      emit({ type: "tool-call", slot, argumentsText: asString(frame.delta) });
    } else if (type === "response.function_call_arguments.done") {
      emit({ type: "tool-call", slot, argumentsText: asJsonText(frame.arguments), whole: true });
    } else if (type === "response.output_item.added" || type === "response.output_item.done") {
      const item = asObject(frame.item);
      const done = type.endsWith("done");
      sawItem ||= done && item.type !== "reasoning";
      if (item.type === "function_call" && !done) emit(callOf(item, slot, ""));
      else if (item.type !== "message" || (done && !sawText)) readItem(item, slot, emit);
    } else if (LAST_EVENTS.has(type)) {
      const response = asObject(frame.response);
      if (!sawText && !sawItem) readOutput(response, emit);
      readStatus(response.status ?? type.replace("response.", ""), response, emit);
      emit({ type: "end" });
    } else if (type.endsWith(".delta")) {
      emit(type.includes("reasoning") ? { type: "reasoning", text: asString(frame.delta) } : { type: "other" });
    }
  };
}

function readOutput(response: JsonObject, emit: Emit): void {
  for (const [index, item] of asArray(response.output).entries()) readItem(asObject(item), index, emit);
}

function readItem(item: JsonObject, slot: unknown, emit: Emit): void {
  if (item.type === "message") {
    emit({ type: "text", text: textOf(item.content) });
    if (asArray(item.content).some((part) => asObject(part).refusal)) emit({ type: "other" });
  } else if (item.type === "function_call" || item.type === "custom_tool_call") {
    emit(callOf(item, slot, asJsonText(item.arguments)));
  } else {
    emit(item.type === "reasoning" ? { type: "reasoning", text: "" } : { type: "other" });
  }
}

function callOf(item: JsonObject, slot: unknown, argumentsText: string) {
  const [id, name] = [asString(item.call_id), asString(item.name)];
  return { type: "tool-call", slot, id, name, argumentsText, whole: argumentsText !== "" } as const;
}

function readStatus(status: unknown, response: JsonObject, emit: Emit): void {
  const usage = asObject(response.usage);
  emit({ type: "tokens", input: asCount(usage.input_tokens), output: asCount(usage.output_tokens) });
  if (status === "failed" || status === "cancelled") {
    emit({ type: "error", body: JSON.stringify({ error: response.error ?? { code: status } }) });
  } else if (status === "in_progress" || status === "queued") {
    emit({ type: "malformed" });
  } else if (status === "completed" || status === "done" || status === "incomplete") {
    emit({ type: "finish", limited: status === "incomplete" });
  }
}

function readMessage(item: JsonObject): HistoryItem[] {
  const id = asString(item.call_id);
  if (item.type === "function_call") {
    return [{ type: "call", id, name: asString(item.name), argumentsText: asJsonText(item.arguments) }];
  }
  if (asString(item.type).endsWith("_output")) {
    return [{ type: "result", id, text: textOf(item.output), flaggedAsError: false }];
  }
  if (item.role === "user") return [{ type: "user", text: textOf(item.content) }];
  return item.role === "assistant" ? [{ type: "assistant" }] : [];
}
