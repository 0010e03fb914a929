import type { RouteExtras } from "../../config/routes.ts";
import type { JsonObject } from "../../protocols/json.ts";

type Message = { role?: string; tool_calls?: unknown[] };

const DEEPSEEK_V4 = /^~?deepseek\/deepseek-v4-(flash|pro)(-\d{4,8})?(:[^/]*)?$/i;

/** Returns nothing when the request is already as OpenClaw would have sent it. */
export function restoreOpenRouter(
  json: JsonObject,
  { preferences }: RouteExtras & { vendor: "openrouter" },
): JsonObject | undefined {
  const model = String(json.model);
  // OpenRouter's own models, such as openrouter/auto, go by their short name in the config.
  const wanted = preferences[model] ?? preferences[model.replace(/^openrouter\//, "")] ?? preferences["*"];
  const provider = json.provider === undefined ? wanted : undefined;
  const messages = Array.isArray(json.messages) ? mendedHistory(model, json, json.messages) : undefined;
  return provider || messages ? { ...json, ...(provider && { provider }), ...(messages && { messages }) } : undefined;
}

function mendedHistory(model: string, json: JsonObject, messages: Message[]): Message[] | undefined {
  const reasoning = json.reasoning as JsonObject | undefined;
  if (reasoning?.enabled === false || reasoning?.effort === "none") return undefined;

  // DeepSeek V4 wants the field on every earlier answer while it thinks.
  if (DEEPSEEK_V4.test(model)) {
    const lacksField = (message: Message): boolean => isPlainAnswer(message) && !("reasoning_content" in message);
    if (!messages.some(lacksField)) return undefined;
    return messages.map((message) => (lacksField(message) ? { ...message, reasoning_content: "" } : message));
  }

  // Claude refuses to think when the conversation ends with its own words.
  if (!/^~?anthropic\//i.test(model) || !(reasoning ?? json.reasoning_effort)) return undefined;
  const end = messages.findLastIndex((message) => !isPlainAnswer(message)) + 1;
  return end < messages.length ? messages.slice(0, end) : undefined;
}

function isPlainAnswer(message: Message): boolean {
  return message?.role === "assistant" && !message.tool_calls?.length;
}
