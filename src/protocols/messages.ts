import { asArray, asCount, asJsonText, asObject, asString, type JsonObject, textOf } from "./json.ts";
import type { Emit, HistoryItem, Protocol } from "./protocol.ts";

/** Anthropic Messages. */
export const messages: Protocol = {
  name: "messages",
  // Not the `messages` of an Assistants thread.
  path: /(?<!\/threads\/[^/]+)\/messages\/?$/,
  framing: "sse",
  streamsByDefault: false,
  needsEnd: true,
  messagesOf: (request) => asArray(request.messages),
  readMessage,
  createFrameReader,
  readDocument(document, emit) {
    for (const [index, entry] of asArray(document.content).entries()) {
      readBlock(asObject(entry), index, asJsonText(asObject(entry).input), emit);
    }
    readUsage(document.usage, emit);
    readStopReason(document.stop_reason, emit);
    return Array.isArray(document.content) || document.type === "message";
  },
  errorBody: ({ status, message }) => ({
    type: "error",
    error: { type: status < 500 ? "invalid_request_error" : "api_error", message },
  }),
  errorEvent: "error",
};

function createFrameReader(emit: Emit): (frame: JsonObject) => void {
  // Server-side tools stream their input in the same deltas, and are not the client's to run.
  const clientCalls = new Set<unknown>();
  // Some compatible servers give a call's input in its start, and no deltas.
  const inputs = new Map<unknown, string>();

  function readDelta(delta: JsonObject, slot: unknown): void {
    if (delta.type === "text_delta") {
      emit({ type: "text", text: asString(delta.text) });
    } else if (delta.type === "thinking_delta" || delta.type === "signature_delta") {
      emit({ type: "reasoning", text: asString(delta.thinking) });
    } else if (clientCalls.has(slot)) {
      if (delta.partial_json) inputs.delete(slot);
      emit({ type: "tool-call", slot, argumentsText: asString(delta.partial_json) });
    } else {
      emit({ type: "other" });
    }
  }

  return (frame) => {
    if (frame.type === "content_block_delta") {
      readDelta(asObject(frame.delta), frame.index);
    } else if (frame.type === "content_block_start") {
      const block = asObject(frame.content_block);
      if (block.type === "tool_use") clientCalls.add(frame.index);
      if (block.type === "tool_use" && Object.keys(asObject(block.input)).length > 0) {
        inputs.set(frame.index, asJsonText(block.input));
      }
      readBlock(block, frame.index, "", emit);
    } else if (frame.type === "content_block_stop") {
      const argumentsText = inputs.get(frame.index);
      if (argumentsText) emit({ type: "tool-call", slot: frame.index, argumentsText, whole: true });
    } else if (frame.type === "message_start") {
      readUsage(asObject(frame.message).usage, emit);
    } else if (frame.type === "message_delta") {
      readUsage(frame.usage, emit);
      readStopReason(asObject(frame.delta).stop_reason, emit);
    } else if (frame.type === "message_stop") {
      emit({ type: "end" });
    }
  };
}

function readBlock(block: JsonObject, slot: unknown, argumentsText: string, emit: Emit): void {
  if (block.type === "text") {
    emit({ type: "text", text: asString(block.text) });
  } else if (block.type === "thinking" || block.type === "redacted_thinking") {
    emit({ type: "reasoning", text: asString(block.thinking) });
  } else if (block.type === "tool_use") {
    emit({ type: "tool-call", slot, id: asString(block.id), name: asString(block.name), argumentsText });
  } else {
    emit({ type: "other" });
  }
}

function readStopReason(reason: unknown, emit: Emit): void {
  const announcesCall = reason === "tool_use";
  const atStopSequence = reason === "stop_sequence";
  const limited = reason !== "end_turn" && !announcesCall && !atStopSequence;
  if (reason) emit({ type: "finish", limited, announcesCall, atStopSequence });
}

function readUsage(usage: unknown, emit: Emit): void {
  const { input_tokens, cache_creation_input_tokens, cache_read_input_tokens, output_tokens } = asObject(usage);
  const input = asCount(input_tokens) + asCount(cache_creation_input_tokens) + asCount(cache_read_input_tokens);
  emit({ type: "tokens", input, output: asCount(output_tokens) });
}

function readMessage(message: JsonObject): HistoryItem[] {
  const blocks = asArray(message.content).map(asObject);
  if (message.role === "assistant") {
    const calls = blocks.filter((block) => block.type === "tool_use").map(readCall);
    return calls.length > 0 ? calls : [{ type: "assistant" }];
  }
  if (message.role !== "user") return [];
  const results = blocks.filter((block) => block.type === "tool_result").map(readResult);
  const text = textOf(message.content);
  // Text beside results is a remark on them, and the results are still what the model answers.
  return results.length > 0 && !text ? results : [{ type: "user", text }, ...results];
}

function readCall({ id, name, input }: JsonObject): HistoryItem {
  return { type: "call", id: asString(id), name: asString(name), argumentsText: asJsonText(input) };
}

function readResult({ tool_use_id, content, is_error }: JsonObject): HistoryItem {
  return { type: "result", id: asString(tool_use_id), text: textOf(content), flaggedAsError: is_error === true };
}
