import { asArray, asCount, asJsonText, asObject, asString, type JsonObject, textOf } from "./json.ts";
import type { Emit, HistoryItem, Protocol } from "./protocol.ts";

/** Failures dressed as finish reasons: OpenRouter, Z.AI, vLLM, DeepSeek, Gemini. */
const FAILED = /^(?:error|network_error|abort(?:ed)?|insufficient_system_resource)$|malformed/i;
const LIMITED = /length|max_tokens|filter|sensitive|safety|refusal|recitation|prohibited|exceeded/i;
const KNOWN_FIELDS = new Set(["role", "content", "reasoning_content", "reasoning", "tool_calls", "function_call"]);
const OTHER_CONTENT = new Set(["refusal", "audio", "images"]);

/** OpenAI Chat Completions. */
export const chat: Protocol = {
  name: "chat",
  path: /\/chat\/completions\/?$/,
  framing: "sse",
  streamsByDefault: false,
  needsEnd: false,
  messagesOf: (request) => asArray(request.messages),
  readMessage: readChatMessage,
  createFrameReader: (emit) => (frame) => readChoices(frame, emit),
  readDocument(document, emit) {
    readChoices(document, emit);
    return Array.isArray(document.choices);
  },
  errorBody: ({ status, code, message }) => ({
    error: { message, type: status < 500 ? "invalid_request_error" : "server_error", param: null, code },
  }),
};

function readChoices(reply: JsonObject, emit: Emit): void {
  const choices = asArray(reply.choices);
  if (choices.length === 0 && reply.usage) emit({ type: "usage" });
  // Moonshot and Groq have places of their own for it.
  const usage = reply.usage ?? asObject(choices[0]).usage ?? asObject(reply.x_groq).usage;
  if (usage) readUsage(asObject(usage), emit);
  for (const entry of choices) {
    const choice = asObject(entry);
    if (choice.error) {
      emit({ type: "error", body: JSON.stringify({ error: choice.error }) });
    } else if (typeof choice.index === "number" && choice.index > 0) {
      // With `n` above 1, the first choice speaks for the reply.
      emit({ type: "other" });
    } else {
      readDelta(asObject(choice.delta ?? choice.message), emit);
      if (choice.finish_reason) readFinishReason(asString(choice.finish_reason), emit);
    }
  }
}

function readUsage(usage: JsonObject, emit: Emit): void {
  const input = asCount(usage.prompt_tokens);
  // Gemini and xAI count reasoning only in the total.
  const output = Math.max(asCount(usage.completion_tokens), input && asCount(usage.total_tokens) - input);
  if (input + output > 0) emit({ type: "tokens", input, output });
}

function readDelta(delta: JsonObject, emit: Emit): void {
  const reasoning = asString(delta.reasoning_content) || asString(delta.reasoning);
  if (reasoning) emit({ type: "reasoning", text: reasoning });
  if (delta.content) readContent(delta.content, emit);
  if (delta.tool_calls) readToolCalls(delta.tool_calls, emit);
  if (delta.function_call) readToolCalls([{ function: delta.function_call }], emit);
  for (const field in delta) {
    const value = delta[field];
    if (KNOWN_FIELDS.has(field) || !value || (Array.isArray(value) && value.length === 0)) continue;
    if (OTHER_CONTENT.has(field)) emit({ type: "other" });
    // MiniMax and OpenRouter's `reasoning_details`, Copilot's `reasoning_text`.
    else if (!reasoning && field.startsWith("reasoning")) emit({ type: "reasoning", text: textOf(value) });
  }
}

/** Mistral sends a list of parts, its reasoning among them. */
function readContent(content: unknown, emit: Emit): void {
  if (typeof content === "string") {
    emit({ type: "text", text: content });
    return;
  }
  for (const part of asArray(content).map(asObject)) {
    if (part.type === "thinking") emit({ type: "reasoning", text: textOf(part.thinking) });
    else emit(typeof part.text === "string" ? { type: "text", text: part.text } : { type: "other" });
  }
}

function readToolCalls(calls: unknown, emit: Emit): void {
  for (const [position, call] of asArray(calls).map(asObject).entries()) {
    // A custom tool's input is free text, so only its name is read.
    const target = asObject(call.function ?? call.custom);
    const [id, name, argumentsText] = [asString(call.id), asString(target.name), asJsonText(target.arguments)];
    // Some providers pad text chunks with a blank call.
    if (!name && !argumentsText && !call.custom) continue;
    emit({ type: "tool-call", slot: call.index ?? position, id, name, argumentsText });
  }
}

function readFinishReason(reason: string, emit: Emit): void {
  if (FAILED.test(reason)) emit({ type: "error", body: JSON.stringify({ error: { message: "", code: reason } }) });
  // DashScope's older API writes the word "null" on every chunk.
  else if (reason !== "null")
    emit({ type: "finish", limited: LIMITED.test(reason), announcesCall: reason === "tool_calls" });
}

/** Ollama's messages have the same shape, without ids. */
export function readChatMessage(message: JsonObject): HistoryItem[] {
  const text = textOf(message.content);
  if (message.role === "user") return [{ type: "user", text }];
  if (message.role === "tool" || message.role === "function") {
    return [{ type: "result", id: asString(message.tool_call_id), text, flaggedAsError: false }];
  }
  if (message.role !== "assistant") return [];
  const calls = asArray(message.tool_calls).map((call): HistoryItem => {
    const { name, arguments: given } = asObject(asObject(call).function);
    return { type: "call", id: asString(asObject(call).id), name: asString(name), argumentsText: asJsonText(given) };
  });
  return calls.length > 0 ? calls : [{ type: "assistant" }];
}
