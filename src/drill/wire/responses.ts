import type { JsonObject } from "../../protocols/json.ts";
import { chatWire } from "./chat.ts";
import { append, newId, piecesOf, type Reply, sse, type Wire } from "./wire.ts";

const USAGE = { input_tokens: 12, output_tokens: 9, total_tokens: 21 };

/** An output item, with the events that stream it. */
interface Item {
  done: JsonObject;
  start: JsonObject[];
  deltas: JsonObject[];
  end: JsonObject[];
}

function functionCall({ name, argumentsText }: NonNullable<Reply["call"]>) {
  return {
    type: "function_call",
    id: newId("fc_"),
    call_id: newId("call_"),
    name,
    arguments: argumentsText,
    status: "completed",
  };
}

/** Text and reasoning stream alike, under other names. */
function partItem(item: JsonObject, key: string, part: JsonObject, events: [string, string], pieces: string[]): Item {
  const [partEvent, textEvent] = events;
  const place = { [`${key}_index`]: 0 };
  return {
    done: { ...item, [key]: [part], status: "completed" },
    start: [
      { type: "response.output_item.added", item: { ...item, [key]: [], status: "in_progress" } },
      { type: `response.${partEvent}.added`, ...place, part: { ...part, text: "" } },
    ],
    deltas: pieces.map((delta) => ({ type: `response.${textEvent}.delta`, ...place, delta })),
    end: [
      { type: `response.${textEvent}.done`, ...place, text: part.text },
      { type: `response.${partEvent}.done`, ...place, part },
    ],
  };
}

function itemsOf(reply: Reply): Item[] {
  const { reasoning, text, call } = reply;
  const items: Item[] = [];
  if (reasoning) {
    const [item, part] = [
      { type: "reasoning", id: newId("rs_") },
      { type: "summary_text", text: reasoning },
    ];
    items.push(
      partItem(item, "summary", part, ["reasoning_summary_part", "reasoning_summary_text"], piecesOf(reasoning, reply)),
    );
  }
  if (text) {
    const [item, part] = [
      { type: "message", id: newId("msg_"), role: "assistant" },
      { type: "output_text", text, annotations: [] },
    ];
    items.push(partItem(item, "content", part, ["content_part", "output_text"], piecesOf(text, reply)));
  }
  if (call) {
    const done = functionCall(call);
    items.push({
      done,
      start: [{ type: "response.output_item.added", item: { ...done, arguments: "", status: "in_progress" } }],
      deltas: piecesOf(call.argumentsText, reply).map((delta) => ({
        type: "response.function_call_arguments.delta",
        delta,
      })),
      end: [{ type: "response.function_call_arguments.done", name: call.name, arguments: call.argumentsText }],
    });
  }
  return items;
}

function responseOf(id: string, model: string, status: string, items: Item[]): JsonObject {
  const output = items.map((item) => item.done);
  return { id, object: "response", created_at: 1_800_000_000, model, status, error: null, output, usage: USAGE };
}

export const responsesWire: Wire = {
  path: "/v1/responses",
  contentType: "text/event-stream",
  keepAlive: ": keep-alive\n\n",
  request: (prompt, tools) => ({
    input: [{ role: "user", content: prompt }],
    tools: tools.map((tool) => ({ type: "function", ...tool })),
  }),
  withExchange(request, call, output) {
    const item = functionCall(call);
    return append(request, "input", item, { type: "function_call_output", call_id: item.call_id, output });
  },
  frames(reply, model) {
    const id = newId("resp_");
    const items = itemsOf(reply);
    let sequence = 0;
    const event = (data: JsonObject): string => sse({ ...data, sequence_number: sequence++ });
    const opening = ["response.created", "response.in_progress"].map((type) =>
      event({ type, response: responseOf(id, model, "in_progress", []) }),
    );
    const content = items.flatMap(({ done, start, deltas, end }, output_index) =>
      [...start, ...deltas, ...end, { type: "response.output_item.done", item: done }].map((data) =>
        event({ ...data, output_index, ...(!("item" in data) && { item_id: done.id }) }),
      ),
    );
    const last = items.at(-1);
    const lastEnd = last ? content.splice(-1 - last.end.length) : [];
    const completed = event({ type: "response.completed", response: responseOf(id, model, "completed", items) });
    return {
      opening,
      content,
      closing: [...lastEnd, completed],
      closingWithoutFinish: [...lastEnd, "data: [DONE]\n\n"],
    };
  },
  document: (reply, model, finished) =>
    responseOf(newId("resp_"), model, finished ? "completed" : "in_progress", itemsOf(reply)),
  error: chatWire.error,
  errorFrame: (code, message) =>
    sse({
      type: "response.failed",
      response: { ...responseOf(newId("resp_"), "", "failed", []), error: { code, message } },
    }),
};
