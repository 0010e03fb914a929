import { randomUUID } from "node:crypto";
import type { RouteExtras } from "../../config/routes.ts";
import type { JsonObject } from "../../protocols/json.ts";

type Tool = { type?: string; name?: string; description?: string };

/** How OpenClaw lists its own search tool in the system prompt, or in code mode's `exec` tool. */
const OWN_SEARCH_LINE = /\n- web_search (?:\(core\):|\{)[^\n]*/;
const CAN_SKIP_THINKING = /^gpt-(5\.[1-6](-(mini|nano|sol|terra|luna))?|6-(sol|luna))$/;

export function restoreOpenAi(
  json: JsonObject,
  extras: RouteExtras & { vendor: "openai" },
): { json: JsonObject; headers: Record<string, string> } {
  const restored = extras.hostedSearch ? withHostedSearch(json) : { ...json };
  const model = String(json.model);
  // OpenClaw has turns stored and compacted, and never its side calls, such as titles.
  const isSideCall = json.prompt_cache_key === undefined && !(json.tools as Tool[] | undefined)?.length;
  if (isSideCall && json.store === true) restored.store = false;
  // Left unsaid, the effort is the model's default, which uses up a short reply's tokens.
  if (isSideCall && CAN_SKIP_THINKING.test(model)) restored.reasoning ??= { effort: "none" };
  const threshold = extras.compactAt[model];
  if (restored.store === true && threshold) {
    restored.context_management ??= [{ type: "compaction", compact_threshold: threshold }];
  }

  // The cache key is the session's id and a counter.
  const session =
    typeof json.prompt_cache_key === "string" ? /^([\w-]+):\d+$/.exec(json.prompt_cache_key)?.[1] : undefined;
  if (!session) return { json: restored, headers: {} };
  const turn = randomUUID();
  restored.metadata = {
    openclaw_session_id: session,
    openclaw_turn_id: turn,
    openclaw_turn_attempt: "1",
    openclaw_transport: "stream",
    ...(json.metadata as JsonObject | undefined),
  };
  const headers = {
    "x-client-request-id": session,
    "x-openclaw-session-id": session,
    "x-openclaw-turn-id": turn,
    "x-openclaw-turn-attempt": "1",
  };
  return { json: restored, headers };
}

/** OpenClaw offers its own search only where the run's tool policy allows searching, so the swap grants nothing new. */
function withHostedSearch(json: JsonObject): JsonObject {
  const tools: Tool[] = Array.isArray(json.tools) ? json.tools : [];
  const instructions = typeof json.instructions === "string" ? json.instructions : "";
  const listsSearch = (tool: Tool): boolean => tool.name === "exec" && OWN_SEARCH_LINE.test(tool.description ?? "");
  const isInDirectory = tools.some(({ name }) => name === "tool_search") && OWN_SEARCH_LINE.test(instructions);
  const isOffered = isInDirectory || tools.some((tool) => tool.name === "web_search" || listsSearch(tool));
  if (!isOffered || tools.some(({ type }) => type === "web_search")) return { ...json };

  const kept = tools
    .filter(({ name }) => name !== "web_search")
    .map((tool) =>
      listsSearch(tool) ? { ...tool, description: tool.description?.replace(OWN_SEARCH_LINE, "") } : tool,
    );
  const swapped: JsonObject = { ...json, tools: [...kept, { type: "web_search" }] };
  if (isInDirectory) swapped.instructions = instructions.replace(OWN_SEARCH_LINE, "");
  // OpenAI refuses hosted search at the lowest effort.
  const reasoning = json.reasoning as JsonObject | undefined;
  if (reasoning?.effort === "minimal") swapped.reasoning = { ...reasoning, effort: "low" };
  return swapped;
}
