import type { JsonObject } from "../../protocols/json.ts";
import { append, newId, piecesOf, type Reply, sse, type Wire } from "./wire.ts";

const USAGE = { prompt_tokens: 12, completion_tokens: 9, total_tokens: 21 };
const DONE = "data: [DONE]\n\n";

function toolCall(name: string, argumentsText: string) {
  return { id: newId("call_"), type: "function", function: { name, arguments: argumentsText } };
}

const finishOf = (reply: Reply): string => (reply.call ? "tool_calls" : "stop");
const error = (type: string, message: string): JsonObject => ({ error: { message, type, param: null, code: null } });

export const chatWire: Wire = {
  path: "/v1/chat/completions",
  contentType: "text/event-stream",
  keepAlive: ": keep-alive\n\n",
  request: (prompt, tools) => ({
    messages: [{ role: "user", content: prompt }],
    tools: tools.map((tool) => ({ type: "function", function: tool })),
  }),
  withExchange(request, { name, argumentsText }, result) {
    const call = toolCall(name, argumentsText);
    const asked = { role: "assistant", content: null, tool_calls: [call] };
    return append(request, "messages", asked, { role: "tool", tool_call_id: call.id, content: result });
  },
  frames(reply, model) {
    const head = { id: newId("chatcmpl-"), object: "chat.completion.chunk", created: 1_800_000_000, model };
    const chunk = (delta: JsonObject, finish_reason: string | null = null): string =>
      sse({ ...head, choices: [{ index: 0, delta, logprobs: null, finish_reason }] });
    const { call } = reply;
    return {
      opening: [chunk({ role: "assistant", content: "" })],
      content: [
        ...piecesOf(reply.reasoning, reply).map((piece) => chunk({ reasoning_content: piece })),
        ...piecesOf(reply.text, reply).map((piece) => chunk({ content: piece })),
        ...(call ? [chunk({ tool_calls: [{ index: 0, ...toolCall(call.name, "") }] })] : []),
        ...piecesOf(call?.argumentsText, reply).map((piece) =>
          chunk({ tool_calls: [{ index: 0, function: { arguments: piece } }] }),
        ),
      ],
      closing: [chunk({}, finishOf(reply)), sse({ ...head, choices: [], usage: USAGE }), DONE],
      closingWithoutFinish: [DONE],
    };
  },
  document(reply, model, finished) {
    const { text = null, reasoning, call } = reply;
    const tool_calls = call && [toolCall(call.name, call.argumentsText)];
    const message = { role: "assistant", content: text, reasoning_content: reasoning, tool_calls };
    const choices = [{ index: 0, message, finish_reason: finished ? finishOf(reply) : null }];
    return { id: newId("chatcmpl-"), object: "chat.completion", created: 1_800_000_000, model, choices, usage: USAGE };
  },
  error,
  errorFrame: (type, message) => sse(error(type, message)),
};
