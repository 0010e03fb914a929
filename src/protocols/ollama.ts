import { readChatMessage } from "./chat.ts";
import { asArray, asCount, asJsonText, asObject, asString, type JsonObject } from "./json.ts";
import type { Emit, Protocol } from "./protocol.ts";

/** Ollama's native chat API. */
export const ollama: Protocol = {
  name: "ollama",
  path: /\/api\/chat\/?$/,
  framing: "ndjson",
  streamsByDefault: true,
  needsEnd: true,
  messagesOf: (request) => asArray(request.messages),
  readMessage: readChatMessage,
  createFrameReader: (emit) => (frame) => readLine(frame, emit),
  readDocument(document, emit) {
    readLine(document, emit);
    return "done" in document || "message" in document;
  },
  errorBody: ({ message }) => ({ error: message }),
};

function readLine(line: JsonObject, emit: Emit): void {
  const message = asObject(line.message);
  if (message.thinking) emit({ type: "reasoning", text: asString(message.thinking) });
  if (message.content) emit({ type: "text", text: asString(message.content) });
  if (asArray(message.images).length > 0) emit({ type: "other" });
  for (const call of asArray(message.tool_calls)) {
    const { name, arguments: given } = asObject(asObject(call).function);
    // Calls arrive whole, so each is a slot of its own.
    emit({
      type: "tool-call",
      slot: call,
      id: asString(asObject(call).id),
      name: asString(name),
      argumentsText: asJsonText(given),
    });
  }
  if (line.done !== true) return;
  emit({ type: "tokens", input: asCount(line.prompt_eval_count), output: asCount(line.eval_count) });
  // "load" and "unload" answer a request that only manages the model.
  if (line.done_reason) emit({ type: "finish", limited: line.done_reason !== "stop" });
  emit({ type: "end" });
}
