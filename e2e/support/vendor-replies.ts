/** The frames of a sound streamed reply in each protocol: a call to `read`, or the text "pong". */
export function replyFrames(path, model, callsTool) {
  const protocol = Object.keys(REPLIES).find((ending) => path.endsWith(ending));
  return protocol && REPLIES[protocol](model, callsTool);
}

const ARGUMENTS = { path: "note.txt" };
const sse = (events) =>
  events.map((event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);

const REPLIES = {
  "/chat/completions"(model, callsTool) {
    const call = {
      index: 0,
      id: "call1",
      type: "function",
      function: { name: "read", arguments: JSON.stringify(ARGUMENTS) },
    };
    const chunk = (delta, finish_reason = null) => ({ id: "c", model, choices: [{ index: 0, delta, finish_reason }] });
    const usage = { prompt_tokens: 1000, completion_tokens: 100, total_tokens: 1100 };
    const events = [
      chunk({ role: "assistant", reasoning_content: "Let me see." }),
      chunk(callsTool ? { tool_calls: [call] } : { content: "pong" }),
      { ...chunk({}, callsTool ? "tool_calls" : "stop"), usage },
    ];
    return [...sse(events), "data: [DONE]\n\n"];
  },

  "/responses"(model, callsTool) {
    const text = { type: "output_text", text: "pong", annotations: [] };
    const reasoning = { type: "reasoning", id: "rs_1", summary: [], encrypted_content: "sealed" };
    const item = callsTool
      ? { type: "function_call", id: "fc_1", call_id: "call_1", name: "read", arguments: JSON.stringify(ARGUMENTS) }
      : { type: "message", id: "msg_1", role: "assistant", content: [text] };
    const done = { ...item, status: "completed" };
    const usage = { input_tokens: 1000, output_tokens: 100, total_tokens: 1100 };
    return sse([
      { type: "response.created", response: { id: "resp_1", model } },
      { type: "response.output_item.added", output_index: 0, item: reasoning },
      { type: "response.output_item.done", output_index: 0, item: reasoning },
      {
        type: "response.output_item.added",
        output_index: 1,
        item: { ...item, ...(callsTool ? { arguments: "" } : { content: [] }) },
      },
      ...(callsTool
        ? []
        : [{ type: "response.output_text.delta", output_index: 1, item_id: item.id, content_index: 0, delta: "pong" }]),
      { type: "response.output_item.done", output_index: 1, item: done },
      {
        type: "response.completed",
        response: { id: "resp_1", model, status: "completed", output: [reasoning, done], usage },
      },
    ]);
  },

  "/messages"(model, callsTool) {
    const block = callsTool ? { type: "tool_use", id: "toolu_1", name: "read", input: {} } : { type: "text", text: "" };
    const delta = callsTool
      ? { type: "input_json_delta", partial_json: JSON.stringify(ARGUMENTS) }
      : { type: "text_delta", text: "pong" };
    return sse([
      {
        type: "message_start",
        message: { id: "msg_1", role: "assistant", model, content: [], usage: { input_tokens: 1000 } },
      },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      {
        type: "message_delta",
        delta: { stop_reason: callsTool ? "tool_use" : "end_turn" },
        usage: { output_tokens: 100 },
      },
      { type: "message_stop" },
    ]);
  },

  "/api/chat"(model, callsTool) {
    const said = callsTool
      ? { tool_calls: [{ id: "call1", function: { name: "read", arguments: ARGUMENTS } }] }
      : { content: "pong" };
    return [
      { model, message: { role: "assistant", content: "", ...said }, done: false },
      { model, message: { role: "assistant", content: "" }, done: true, done_reason: "stop" },
    ].map((line) => `${JSON.stringify(line)}\n`);
  },
};
