type Json = Record<string, unknown>;
type Message = { role?: string; tool_calls?: unknown[] };

const DEEPSEEK_V4 = /^~?deepseek\/deepseek-v4-(flash|pro)(-\d{4,8})?(:[^/]*)?$/i;

/** Returns nothing when the request is already as OpenClaw would have sent it. */
export function restoreOpenRouter(json: Json): Json | undefined {
  if (!Array.isArray(json.messages)) return undefined;
  const messages: Message[] = json.messages;
  const model = String(json.model);
  const reasoning = json.reasoning as Json | undefined;
  const isPlainAnswer = (message: Message): boolean => message.role === "assistant" && !message.tool_calls?.length;
  const isOff = reasoning?.enabled === false || reasoning?.effort === "none";

  // DeepSeek V4 wants the field on every earlier answer while it thinks.
  if (DEEPSEEK_V4.test(model) && !isOff) {
    const lacksField = (message: Message): boolean => isPlainAnswer(message) && !("reasoning_content" in message);
    if (!messages.some(lacksField)) return undefined;
    return {
      ...json,
      messages: messages.map((message) => (lacksField(message) ? { ...message, reasoning_content: "" } : message)),
    };
  }

  // Claude refuses to think when the conversation ends with its own words.
  const end = messages.findLastIndex((message) => !isPlainAnswer(message)) + 1;
  const thinks = Boolean(reasoning ?? json.reasoning_effort) && !isOff;
  return /^~?anthropic\//i.test(model) && thinks && end < messages.length
    ? { ...json, messages: messages.slice(0, end) }
    : undefined;
}
