import { type JsonObject, parseJson } from "../../protocols/json.ts";
import { append, newId, piecesOf, type Reply, sse, type Wire } from "./wire.ts";

const USAGE = { input_tokens: 12, output_tokens: 9 };

function toolUse(name: string, argumentsText: string) {
  return { type: "tool_use", id: newId("toolu_"), name, input: parseJson(argumentsText) ?? argumentsText };
}

function messageOf(model: string, content: unknown[], stop_reason: string | null): JsonObject {
  return {
    id: newId("msg_"),
    type: "message",
    role: "assistant",
    model,
    content,
    stop_reason,
    stop_sequence: null,
    usage: USAGE,
  };
}

const stopOf = (reply: Reply): string => (reply.call ? "tool_use" : "end_turn");
const error = (type: string, message: string): JsonObject => ({ type: "error", error: { type, message } });

export const messagesWire: Wire = {
  path: "/v1/messages",
  contentType: "text/event-stream",
  keepAlive: sse({ type: "ping" }),
  request: (prompt, tools) => ({
    max_tokens: 4096,
    messages: [{ role: "user", content: prompt }],
    tools: tools.map(({ parameters, ...tool }) => ({ ...tool, input_schema: parameters })),
  }),
  withExchange(request, { name, argumentsText }, result) {
    const call = toolUse(name, argumentsText);
    const answered = { role: "user", content: [{ type: "tool_result", tool_use_id: call.id, content: result }] };
    return append(request, "messages", { role: "assistant", content: [call] }, answered);
  },
  frames(reply, model) {
    const { reasoning, text, call } = reply;
    const blocks: [start: JsonObject, type: string, field: string, whole: string][] = [];
    if (reasoning)
      blocks.push([{ type: "thinking", thinking: "", signature: "" }, "thinking_delta", "thinking", reasoning]);
    if (text) blocks.push([{ type: "text", text: "" }, "text_delta", "text", text]);
    if (call) blocks.push([toolUse(call.name, "{}"), "input_json_delta", "partial_json", call.argumentsText]);
    const content = blocks.flatMap(([content_block, type, field, whole], index) => [
      sse({ type: "content_block_start", index, content_block }),
      ...piecesOf(whole, reply).map((piece) =>
        sse({ type: "content_block_delta", index, delta: { type, [field]: piece } }),
      ),
      sse({ type: "content_block_stop", index }),
    ]);
    const lastStop = content.splice(-1);
    const stop = sse({ type: "message_stop" });
    const delta = { stop_reason: stopOf(reply), stop_sequence: null };
    return {
      opening: [sse({ type: "message_start", message: messageOf(model, [], null) })],
      content,
      closing: [...lastStop, sse({ type: "message_delta", delta, usage: USAGE }), stop],
      closingWithoutFinish: [...lastStop, stop],
    };
  },
  document(reply, model, finished) {
    const { reasoning, text, call } = reply;
    const content = [
      reasoning && { type: "thinking", thinking: reasoning, signature: "" },
      text && { type: "text", text },
      call && toolUse(call.name, call.argumentsText),
    ];
    return messageOf(model, content.filter(Boolean), finished ? stopOf(reply) : null);
  },
  error,
  errorFrame: (type, message) => sse(error(type, message)),
};
