import { asArray, asObject, asString, isObject, type JsonObject, textOf } from "./json.ts";
import type { HistoryItem, Protocol } from "./protocol.ts";

/** Tools that the client runs, and server-side tools that only read. Any other type may write. */
const HARMLESS_TOOL =
  /^(?:function|custom|namespace|builtin_function|local_shell|apply_patch|bash|text_editor|computer|memory|image_generation|retrieval|web_fetch|url_context)|search/;

/** Models that think whether asked to or not. */
const REASONING_MODEL =
  /(?:^|[/:_-])(?:o[1-9]|r1|qwq|gpt-[5-9]|gpt-oss|gemini-(?:2\.5|[3-9])|grok-[4-9]|magistral|minimax-m\d)(?![a-z\d])|reason|think/i;

const CONTAINER_TYPES: readonly unknown[] = [undefined, "object", "array"];

/** More than enough to see a loop in, however long the conversation. */
const RECENT_MESSAGES = 400;

export interface OfferedTool {
  name: string;
  /** Its JSON Schema, if it has one. */
  parameters: unknown;
  /** A custom tool, whose input is free text and not JSON. */
  takesText?: boolean;
}

export interface ModelRequest {
  protocol: Protocol;
  body: JsonObject;
  model: string;
  streamed: boolean;
  /** How hard the model is asked to think; absent if it is not expected to. */
  reasoning: string | undefined;
  tools: OfferedTool[];
  toolNames: string[];
  forbidsCalls: boolean;
  hasStopSequences: boolean;
  wantsSeveralChoices: boolean;
  /** The answer is to be a JSON object or array. */
  wantsJson: boolean;
  /** The provider itself may change something while it answers, so the request must not be sent twice. */
  writesRemotely: boolean;
  recentHistory(): HistoryItem[];
  /** The system and developer messages. */
  systemText(): string;
}

export function readRequest(protocol: Protocol, body: JsonObject): ModelRequest {
  const model = asString(body.model);
  const tools = asArray(body.tools).map(asObject);
  const offered = tools.flatMap(offeredBy);
  return {
    protocol,
    body,
    model,
    streamed: typeof body.stream === "boolean" ? body.stream : protocol.streamsByDefault,
    reasoning: reasoningOf(body, model),
    tools: offered,
    toolNames: offered.map((tool) => tool.name),
    forbidsCalls: body.tool_choice === "none" || asObject(body.tool_choice).type === "none",
    wantsSeveralChoices: Number(body.n) > 1,
    hasStopSequences: [body.stop ?? body.stop_sequences ?? asObject(body.options).stop].flat().some(Boolean),
    wantsJson: wantsJson(body),
    writesRemotely:
      tools.some(({ type }) => typeof type === "string" && !HARMLESS_TOOL.test(type)) ||
      asArray(body.mcp_servers).length > 0 ||
      Boolean(body.conversation),
    recentHistory: () =>
      protocol
        .messagesOf(body)
        .slice(-RECENT_MESSAGES)
        .flatMap((message) => protocol.readMessage(asObject(message))),
    systemText: () => systemTextOf(protocol, body),
  };
}

/** The same request, which holds no conversation in memory until somebody reads it. */
export function unloaded(request: ModelRequest, parseAgain: () => JsonObject): ModelRequest {
  const { protocol } = request;
  let loaded: ModelRequest | undefined;
  const load = (): ModelRequest => (loaded ??= readRequest(protocol, parseAgain()));
  return {
    ...request,
    get body() {
      return load().body;
    },
    get tools() {
      return load().tools;
    },
    recentHistory: () => load().recentHistory(),
    systemText: () => load().systemText(),
  };
}

function offeredBy(tool: JsonObject): OfferedTool[] {
  if (tool.type === "namespace") return asArray(tool.tools).map(asObject).flatMap(offeredBy);
  const { name, parameters, input_schema } = asObject(tool.function ?? tool.custom ?? tool);
  const offered: OfferedTool = { name: asString(name), parameters: parameters ?? input_schema };
  // In Messages, a custom tool is one with a schema.
  if (tool.type === "custom" && input_schema === undefined) offered.takesText = true;
  return offered.name ? [offered] : [];
}

function wantsJson(body: JsonObject): boolean {
  const mayBeContainer = (schema: unknown): boolean => CONTAINER_TYPES.includes(asObject(schema).type);
  // Ollama's is the word, or the schema itself.
  if (body.format) return body.format === "json" || (isObject(body.format) && mayBeContainer(body.format));
  const format = asObject(
    body.response_format ?? asObject(body.text).format ?? asObject(body.output_config).format ?? body.output_format,
  );
  return asString(format.type).startsWith("json") && mayBeContainer(asObject(format.json_schema ?? format).schema);
}

function systemTextOf(protocol: Protocol, body: JsonObject): string {
  const contents = [body.system, body.instructions];
  for (const { role, content } of protocol.messagesOf(body).map(asObject)) {
    if (role === "system" || role === "developer") contents.push(content);
  }
  return contents.map(textOf).filter(Boolean).join("\n\n");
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
