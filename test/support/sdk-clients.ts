import Anthropic from "@anthropic-ai/sdk";
import { Ollama } from "ollama";
import OpenAI from "openai";
import { expect } from "vitest";
import { READ_TOOL } from "../../src/drill/ask.ts";

const functionTools = [{ type: "function", function: READ_TOOL }];
const openai = ({ origin, fetch }) => new OpenAI({ baseURL: `${origin}/v1`, apiKey: "key", maxRetries: 0, fetch });

/** A stream's deltas must add up to what its accumulator ends with. */
async function finalOf(stream, event, final, textOf, onText) {
  let text = "";
  stream.on(event, (delta) => {
    text += delta.delta ?? delta;
    onText?.(text);
  });
  const whole = await stream[final]();
  expect(text).toBe(textOf(whole));
  return whole;
}

const CLIENTS = {
  async chat(to, { stream, messages, onText }) {
    const { completions } = openai(to).chat;
    const body = { model: "m", messages, tools: functionTools };
    const textOf = ({ choices }) => choices[0].message.content ?? "";
    const raw = await (stream
      ? finalOf(completions.stream(body), "content", "finalChatCompletion", textOf, onText)
      : completions.create(body));
    const [{ message, finish_reason }] = raw.choices;
    const calls = (message.tool_calls ?? []).map(({ id, function: to }) => [id, to.name, JSON.parse(to.arguments)]);
    expect(finish_reason === "tool_calls").toBe(calls.length > 0);
    return { raw, text: textOf(raw), calls };
  },
  async responses(to, { stream, messages, onText }) {
    const { responses } = openai(to);
    const body = { model: "m", input: messages, tools: [{ type: "function", ...READ_TOOL }] };
    const textOf = ({ output }) =>
      output.flatMap((item) => (item.type === "message" ? item.content.map(({ text }) => text) : [])).join("");
    const events = stream && responses.stream(body);
    const done = [];
    if (events) events.on("response.output_item.done", ({ item, output_index }) => (done[output_index] = item));
    const raw = await (events
      ? finalOf(events, "response.output_text.delta", "finalResponse", textOf, onText)
      : responses.create(body));
    if (events) expect(raw.output).toMatchObject(done);
    const calls = raw.output.filter(({ type }) => type === "function_call");
    return {
      raw,
      text: textOf(raw),
      calls: calls.map((call) => [call.call_id, call.name, JSON.parse(call.arguments)]),
    };
  },
  async messages({ origin, fetch }, { stream, messages, onText }) {
    const api = new Anthropic({ baseURL: origin, apiKey: "key", maxRetries: 0, fetch }).messages;
    const body = {
      model: "m",
      max_tokens: 100,
      system: messages.find(({ role }) => role === "system")?.content,
      messages: messages.filter(({ role }) => role !== "system"),
      tools: [{ name: "read", input_schema: READ_TOOL.parameters }],
    };
    const textOf = ({ content }) => content.map((block) => block.text ?? "").join("");
    const raw = await (stream ? finalOf(api.stream(body), "text", "finalMessage", textOf, onText) : api.create(body));
    const calls = raw.content.filter(({ type }) => type === "tool_use").map(({ id, name, input }) => [id, name, input]);
    expect(raw.stop_reason === "tool_use").toBe(calls.length > 0);
    expect(raw.content.filter(({ text }) => text === "")).toEqual([]);
    return { raw, text: textOf(raw), calls };
  },
  async ollama({ origin, fetch }, { stream, messages, onText }) {
    const reply = await new Ollama({ host: origin, fetch }).chat({
      model: "m",
      messages,
      tools: functionTools,
      stream,
    });
    const raw = [];
    let text = "";
    for await (const line of stream ? reply : [reply]) {
      raw.push(line);
      text += line.message.content;
      onText?.(text);
    }
    const calls = raw.flatMap(({ message }) => message.tool_calls ?? []);
    return { raw, text, calls: calls.map(({ id, function: to }) => [id, to.name, to.arguments]) };
  },
};

/** Asks with the protocol's official SDK. Each call is `[id, name, arguments]`. */
export function askWithSdk(
  protocol,
  origin,
  { stream = true, messages = [{ role: "user", content: "Hi" }], onText } = {},
) {
  return CLIENTS[protocol]({ origin }, { stream, messages, onText });
}

/** What the protocol's official SDK makes of these bytes. */
export function readWithSdk(protocol, bytes, stream = true) {
  const headers = { "content-type": stream ? "text/event-stream" : "application/json" };
  const fetch = async () => new Response(bytes, { headers });
  return CLIENTS[protocol]({ origin: "http://127.0.0.1:1", fetch }, { stream, messages: [] });
}
