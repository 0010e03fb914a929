import { asArray, asObject, type JsonObject, textOf } from "./json.ts";
import type { Protocol, ProtocolName } from "./protocol.ts";
import type { Call, Reply } from "./reply.ts";

export interface FollowUp {
  /** The reply that was rejected. */
  said?: Reply;
  ask: string;
}

/**
 * The request with the rejected reply and our words appended. Both are plain text, and a rejected call is quoted in
 * our words. As a call it would need the signed or encrypted reasoning that led to it (Anthropic, Gemini, OpenAI,
 * DeepSeek, Kimi), and quoted in the model's own turn it would teach the model to write calls as text.
 */
export function withFollowUp(protocol: Protocol, body: JsonObject, { said, ask }: FollowUp): JsonObject {
  const calls = said?.calls ?? [];
  // The provider has already added the request and the reply to the conversation, and waits for the calls' results.
  if (protocol.name === "responses" && body.conversation) {
    const results = calls.map(({ id }) => ({ type: "function_call_output", call_id: id, output: "Not run." }));
    return { ...body, input: [...results, turnOf(protocol, "user", ask)] };
  }

  const earlier = [...protocol.messagesOf(body)];
  // The client expects a reply that continues its prefill, so the prefill moves to the end.
  const prefill = asObject(earlier.at(-1)).role === "assistant" ? earlier.splice(-1) : [];
  const text = textOf(asObject(prefill[0]).content) + (said?.text ?? "");
  // Mistral refuses a user's turn straight after a tool's, many templates two in a row, and Anthropic a blank one.
  const answered = turnOf(protocol, "assistant", text.trim() ? text : standInFor(calls));
  if (protocol.name === "chat" && wantsReasoningBack(body)) answered.reasoning_content = "";
  const asked = turnOf(protocol, "user", [...calls.map(quoteCall), ask].join("\n\n"));
  return { ...body, [protocol.name === "responses" ? "input" : "messages"]: [...earlier, answered, asked, ...prefill] };
}

function turnOf(protocol: Protocol, role: "user" | "assistant", content: string): JsonObject {
  return protocol.name === "responses" ? { type: "message", role, content } : { role, content };
}

function standInFor(calls: readonly Call[]): string {
  return calls.length > 0 ? "I will use a tool." : "(no reply)";
}

function quoteCall({ name, argumentsText }: Call): string {
  return `Your call to the tool ${JSON.stringify(name)} was not run. Its arguments were:\n${argumentsText.trim() || "{}"}`;
}

/** In thinking mode DeepSeek and Kimi want the field on the model's turns. Groq and Mistral refuse it. */
function wantsReasoningBack(body: JsonObject): boolean {
  return (
    asArray(body.messages).some((message) => "reasoning_content" in asObject(message)) ||
    (asObject(body.thinking).type === "enabled" && /deepseek|kimi|mimo/i.test(String(body.model))) ||
    /^deepseek-(?:reasoner|v[4-9])/.test(String(body.model))
  );
}

/** Settings that say how the provider is to be used, whichever model is asked. */
const PROVIDER_SETTINGS = ["store", "stream_options", "provider", "keep_alive"];
/** Settings that another model may refuse. */
const MODEL_SETTINGS = ["enable_thinking", "chat_template_kwargs", "think"];
const TOKEN_LIMITS = ["max_tokens", "max_completion_tokens", "max_output_tokens"];
/** Ollama loads a model again when one of these changes. */
const OLLAMA_LOAD_OPTIONS = ["num_ctx", "num_batch", "num_gpu", "main_gpu", "num_thread", "use_mmap"];
/** A smaller limit was chosen for the client's own question, and could cut the answer to ours. */
const SMALLEST_LIMIT = 1024;
/** Anthropic needs a limit, and all of its models take this one. */
const DEFAULT_LIMIT = 4096;

/** One streamed question with no tools. `like` is a request that this provider is known to take. */
export function questionRequest(protocol: Protocol, model: string, prompt: string, like?: JsonObject): JsonObject {
  const same = like?.model === model ? like : {};
  const limits = TOKEN_LIMITS.filter((key) => Number(same[key]) >= SMALLEST_LIMIT);
  const settings = { ...pick(like ?? {}, PROVIDER_SETTINGS), ...pick(same, [...MODEL_SETTINGS, ...limits]) };
  const messages = [{ role: "user", content: prompt }];
  const request = { model, stream: true, ...settings };
  switch (protocol.name) {
    case "chat":
      return { ...request, messages };
    case "messages":
      return { max_tokens: DEFAULT_LIMIT, ...request, messages };
    case "ollama":
      return {
        ...request,
        messages,
        options: pick(asObject(like?.options), like === same ? OLLAMA_LOAD_OPTIONS : ["num_ctx"]),
      };
    case "responses": {
      // ChatGPT's backend refuses a request without instructions, or with a string for its input.
      const input = [{ type: "message", role: "user", content: [{ type: "input_text", text: prompt }] }];
      return { ...request, store: false, instructions: "Answer the question.", input };
    }
  }
}

function pick(from: JsonObject, keys: readonly string[]): JsonObject {
  return Object.fromEntries(keys.filter((key) => from[key] != null).map((key) => [key, from[key]]));
}

const ENDPOINTS: Record<ProtocolName, string> = {
  chat: "/chat/completions",
  responses: "/responses",
  messages: "/messages",
  ollama: "/api/chat",
};
const VERSION_SEGMENT = /\/v\d+[a-z\d]*(?:\/|$)/;

/** A base URL's path as it was written, with its version, and without. */
export function rootsOf(baseUrl: URL): { base: string; versioned: string; unversioned: string } {
  const base = baseUrl.pathname.replace(/\/+$/, "");
  const versioned = VERSION_SEGMENT.test(base) ? base : `${base}/v1`;
  return { base, versioned, unversioned: base.replace(/\/(?:v1|api)$/, "") };
}

/** The path, with its query, of a model request to `baseUrl`, which may be written with or without its version. */
export function pathOf(protocol: Protocol, baseUrl: URL): string {
  const { base, versioned, unversioned } = rootsOf(baseUrl);
  if (protocol.path.test(base)) return base + baseUrl.search;
  const root = protocol.name === "ollama" ? unversioned : versioned;
  return root + ENDPOINTS[protocol.name] + baseUrl.search;
}

/** The headers without which a provider of this protocol refuses a request. */
export function credentialHeaders(protocol: Protocol, key: string | undefined): Record<string, string> {
  if (protocol.name === "messages") return { "anthropic-version": "2023-06-01", ...(key && { "x-api-key": key }) };
  return key ? { authorization: `Bearer ${key}` } : {};
}
