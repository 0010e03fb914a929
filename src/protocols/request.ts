import { asArray, asObject, asString, type JsonObject } from "./json.ts";
import type { HistoryItem, Protocol } from "./protocol.ts";

/** Tools that the client runs, and server-side tools that only read. Any other type may write. */
const HARMLESS_TOOL =
  /^(?:function|custom|namespace|builtin_function|local_shell|apply_patch|bash|text_editor|computer|memory|image_generation|retrieval|web_fetch|url_context)|search/;

/** Models that think whether asked to or not. */
const REASONING_MODEL =
  /(?:^|[/:_-])(?:o[1-9]|r1|qwq|gpt-[5-9]|gpt-oss|gemini-(?:2\.5|[3-9])|grok-[4-9]|magistral|minimax-m\d)(?![a-z\d])|reason|think/i;

/** More than enough to see a loop in, however long the conversation. */
const RECENT_MESSAGES = 400;

export interface ModelRequest {
  protocol: Protocol;
  model: string;
  streamed: boolean;
  /** How hard the model is asked to think; absent if it is not expected to. */
  reasoning: string | undefined;
  toolNames: string[];
  hasStopSequences: boolean;
  /** The provider itself may change something while it answers, so the request must not be sent twice. */
  writesRemotely: boolean;
  recentHistory(): HistoryItem[];
}

export function readRequest(protocol: Protocol, body: JsonObject): ModelRequest {
  const model = asString(body.model);
  const tools = asArray(body.tools).map(asObject);
  return {
    protocol,
    model,
    streamed: typeof body.stream === "boolean" ? body.stream : protocol.streamsByDefault,
    reasoning: reasoningOf(body, model),
    toolNames: tools.map((tool) => asString(asObject(tool.function).name ?? tool.name)).filter(Boolean),
    hasStopSequences: [body.stop ?? body.stop_sequences ?? asObject(body.options).stop].flat().some(Boolean),
    writesRemotely:
      tools.some(({ type }) => typeof type === "string" && !HARMLESS_TOOL.test(type)) ||
      asArray(body.mcp_servers).length > 0 ||
      Boolean(body.conversation),
    recentHistory: () =>
      protocol
        .messagesOf(body)
        .slice(-RECENT_MESSAGES)
        .flatMap((message) => protocol.readMessage(asObject(message))),
  };
}

function reasoningOf(body: JsonObject, model: string): string | undefined {
  const reasoning = asObject(body.reasoning);
  const thinking = asObject(body.thinking);
  const template = asObject(body.chat_template_kwargs);
  const setting =
    body.reasoning_effort ??
    reasoning.effort ??
    reasoning.max_tokens ??
    reasoning.enabled ??
    reasoning.summary ??
    (thinking.type === "adaptive" ? asObject(body.output_config).effort : thinking.budget_tokens) ??
    thinking.type ??
    body.think ??
    body.enable_thinking ??
    template.enable_thinking ??
    template.thinking;
  if (setting == null || typeof setting === "object") return REASONING_MODEL.test(model) ? "default" : undefined;
  return setting === false || setting === "none" || setting === "disabled" ? undefined : String(setting);
}
