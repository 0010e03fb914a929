import { type JsonObject, parseJson } from "../../protocols/json.ts";
import { chatWire } from "./chat.ts";
import { append, piecesOf, type Reply, type Wire } from "./wire.ts";

const STATISTICS = { total_duration: 480_000_000, prompt_eval_count: 12, eval_count: 9 };

/** Ollama sends arguments as an object; text stands in where they are not JSON. */
function toolCalls(call: Reply["call"]) {
  return call && [{ function: { name: call.name, arguments: parseJson(call.argumentsText) ?? call.argumentsText } }];
}

function bodyOf(model: string, message: JsonObject, ending: JsonObject = { done: false }): JsonObject {
  return {
    model,
    created_at: "2027-01-01T00:00:00Z",
    message: { role: "assistant", content: "", ...message },
    ...ending,
  };
}

const endingOf = (finished: boolean): JsonObject => ({
  done: true,
  ...(finished && { done_reason: "stop", ...STATISTICS }),
});
const line = (data: JsonObject): string => `${JSON.stringify(data)}\n`;

export const ollamaWire: Wire = {
  path: "/api/chat",
  contentType: "application/x-ndjson",
  keepAlive: line(bodyOf("keep-alive", {})),
  request: chatWire.request,
  withExchange(request, call, result) {
    const asked = { role: "assistant", content: "", tool_calls: toolCalls(call) };
    return append(request, "messages", asked, { role: "tool", tool_name: call.name, content: result });
  },
  frames: (reply, model) => ({
    opening: [],
    content: [
      ...piecesOf(reply.reasoning, reply).map((thinking) => ({ thinking })),
      ...piecesOf(reply.text, reply).map((content) => ({ content })),
      ...(reply.call ? [{ tool_calls: toolCalls(reply.call) }] : []),
    ].map((message) => line(bodyOf(model, message))),
    closing: [line(bodyOf(model, {}, endingOf(true)))],
    closingWithoutFinish: [line(bodyOf(model, {}, endingOf(false)))],
  }),
  document: ({ text = "", reasoning, call }, model, finished) =>
    bodyOf(model, { content: text, thinking: reasoning, tool_calls: toolCalls(call) }, endingOf(finished)),
  error: (_, message) => ({ error: message }),
  errorFrame: (_, message) => line({ error: message }),
};
