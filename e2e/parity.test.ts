import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { BUILT_INS } from "../src/openclaw/routing/built-ins.ts";
import { connectGateway } from "./support/gateway-client.ts";
import { createInstall, freePort } from "./support/openclaw.ts";
import { converse, reloaded } from "./support/parity.ts";
import { startVendors } from "./support/vendors.ts";

const CHAT = "openai-completions";

/** By provider id: its address, its API and its model. */
const DESCRIBED = {
  "my-deepseek": ["https://api.deepseek.com/v1", CHAT, "deepseek-v4-pro"],
  "my-moonshot": ["https://api.moonshot.cn/v1", CHAT, "kimi-k2.6"],
  "my-dashscope": ["https://dashscope.aliyuncs.com/compatible-mode/v1", CHAT, "qwen3.6-plus"],
  "my-zhipu": ["https://open.bigmodel.cn/api/paas/v4", CHAT, "glm-5"],
  "my-xiaomi": ["https://api.xiaomimimo.com/v1", CHAT, "mimo-v2-pro"],
  "my-groq": ["https://api.groq.com/openai/v1", CHAT, "m"],
  "my-cerebras": ["https://api.cerebras.ai/v1", CHAT, "m"],
  "my-chutes": ["https://llm.chutes.ai/v1", CHAT, "m"],
  "my-mistral": ["https://api.mistral.ai/v1", CHAT, "m"],
  "my-claude": ["https://api.anthropic.com/v1", "anthropic-messages", "claude-opus-4-8"],
  minimax: ["https://api.minimaxi.com/anthropic", "anthropic-messages", "MiniMax-M2.7"],
  nvidia: ["https://integrate.api.nvidia.com/v1", CHAT, "z-ai/glm-5.2"],
  chat: ["https://llm.example.com/v1", CHAT, "m"],
  responses: ["https://llm.example.com/v1", "openai-responses", "gpt-5.4"],
  messages: ["https://llm.example.com", "anthropic-messages", "claude-opus-4-8"],
  ollama: ["LOOPBACK", "ollama", "qwen3:8b"],
};
const OPUS = "anthropic/claude-opus-5";
const GPT = "openai/gpt-5.4";
const CODE_MODE_GPT = "openai/gpt-6-sol";
const UNTHINKING_GPT = "openai/gpt-5.5";
const OPENAI = [GPT, CODE_MODE_GPT, UNTHINKING_GPT];
const ROUTER_CLAUDE = "openrouter/anthropic/claude-sonnet-4.6";
const ROUTER_DEEPSEEK = "openrouter/deepseek/deepseek-v4-pro";
const OLLAMA = "ollama/qwen3:8b";
const ALL = [
  ...Object.entries(DESCRIBED).map(([id, [, , model]]) => `${id}/${model}`),
  ...[OPUS, "anthropic/claude-sonnet-4-6", ...OPENAI, ROUTER_CLAUDE, ROUTER_DEEPSEEK],
];
const UNRESTORED = [OPUS, GPT, ROUTER_CLAUDE, "my-deepseek/deepseek-v4-pro", "my-dashscope/qwen3.6-plus", "chat/m"];

let vendors = null;
let install = null;
let gateway = null;
const direct = {};
const routed = {};
const unrestored = {};
const talk = (model) => converse(gateway, vendors, model);
const answered = async () => JSON.parse((await install.clawmend(["status", "--json"])).stdout).traffic.answered;

beforeAll(async () => {
  const hosts = [
    ...Object.values(DESCRIBED).flatMap(([url]) => URL.parse(url)?.host ?? []),
    "api.openai.com",
    "openrouter.ai",
  ];
  const listing = [ROUTER_CLAUDE, ROUTER_DEEPSEEK].map((ref) => ({
    id: ref.replace("openrouter/", ""),
    name: ref,
    context_length: 900_000,
    architecture: { modality: "text+image->text", input_modalities: ["text", "image"] },
    top_provider: { max_completion_tokens: 64_000 },
    supported_parameters: ["tools", "reasoning"],
    pricing: { prompt: "0.000003", completion: "0.000015" },
  }));
  vendors = await startVendors([...new Set(hosts)], { "/api/v1/models": { data: listing } });
  const providers = Object.entries(DESCRIBED).map(([id, [url, api, model]]) => {
    const models = [{ id: model, name: model, reasoning: true, contextWindow: 128_000, maxTokens: 4096 }];
    return [id, { baseUrl: url.replace("LOOPBACK", vendors.origin), api, apiKey: `key-of-${id}`, models }];
  });
  const models = {
    ...Object.fromEntries(ALL.map((ref) => [ref, {}])),
    "openai/*": { agentRuntime: { id: "openclaw" } },
    [UNTHINKING_GPT]: { params: { thinking: "off" } },
    [OPUS]: { params: { cacheRetention: "long", fastMode: true } },
    [ROUTER_CLAUDE]: { params: { provider: { data_collection: "deny" } } },
  };
  const keys = { ANTHROPIC_API_KEY: "sk-ant-api03-test", OPENAI_API_KEY: "sk-test", OPENROUTER_API_KEY: "sk-or-test" };
  install = await createInstall(
    {
      models: { providers: Object.fromEntries(providers) },
      // A heartbeat would put its requests among those of whichever conversation is under way.
      agents: { defaults: { model: "chat/m", utilityModel: "", models, heartbeat: { every: "0m" } } },
      // Its entry in the system prompt is a difference that we mean.
      skills: { entries: { clawmend: { enabled: false } } },
    },
    { ...vendors.env, ...keys },
  );
  await install.clawmend(["config", "set", "relay.port", String(await freePort())]);
  await install.startGateway();
  gateway = await connectGateway(install.port);

  // The first turn creates the workspace, and fetches OpenRouter's limits, which count from the next reload.
  await talk(ROUTER_CLAUDE);
  const original = readFileSync(install.configFile);
  await reloaded(gateway, () => install.clawmend(["setup", "--yes"], { reject: true }));
  for (const ref of ALL) routed[ref] = await talk(ref);
  await reloaded(gateway, turnRestoringOff);
  for (const ref of UNRESTORED) unrestored[ref] = await talk(ref);
  await reloaded(gateway, () => writeFileSync(install.configFile, original));
  for (const ref of ALL) direct[ref] = await talk(ref);
}, 600_000);

/** Leaves the bare re-pointing: no vendor manifest, no pinned flags, and nothing put back by the relay. */
function turnRestoringOff() {
  const edit = (file, reviver) => writeFileSync(file, JSON.stringify(JSON.parse(readFileSync(file, "utf8"), reviver)));
  edit(join(install.home, ".clawmend/routes.json"), (key, value) => (key === "extras" ? undefined : value));
  edit(install.configFile, (key, value) => {
    if (key === "paths") return value.filter((path) => !path.includes("clawmend-endpoints"));
    return key === "compat" ? undefined : value;
  });
}

afterAll(async () => {
  gateway?.close();
  await install?.remove();
  vendors?.close();
});

test("the relay answered every routed request, and no direct one", async () => {
  const countOf = (talks) => Object.values(talks).reduce((sum, { requests }) => sum + requests.length, 0);
  expect([countOf(routed), await answered()]).toEqual([ALL.length * 3, countOf(routed) + countOf(unrestored)]);
});

test.each(ALL.filter((ref) => ![...OPENAI, OLLAMA].includes(ref)))("%s gets the very same requests", (ref) => {
  expect(routed[ref]).toEqual(direct[ref]);
});

test("Ollama, beside a cloud primary, differs only in how many tools a search lists", () => {
  const trimmed = JSON.stringify(routed[OLLAMA]).replace(/(Defaults to|counts as) 8/g, "$1 5");
  expect(JSON.parse(trimmed)).toEqual(direct[OLLAMA]);
});

test.each(OPENAI)("%s differs only in ways that lose nothing", (ref) => {
  expect(lossless(routed[ref])).toEqual(lossless(direct[ref]));
});

test("the compared requests do carry the vendors' extras", () => {
  const first = (ref) => routed[ref].requests[0];
  expect(first(OPUS).body.system[0].cache_control).toEqual({ type: "ephemeral", ttl: "1h" });
  expect(first(OPUS).headers["anthropic-beta"]).toContain("fast-mode");
  expect(first(GPT).body).toMatchObject({
    prompt_cache_key: "UUID",
    store: true,
    tools: expect.arrayContaining([{ type: "web_search" }]),
  });
  expect(first(ROUTER_CLAUDE).body.provider).toEqual({ data_collection: "deny" });
  for (const ref of [ROUTER_CLAUDE, "my-dashscope/qwen3.6-plus"]) {
    expect(first(ref).body.messages[0].content[0].cache_control).toEqual({ type: "ephemeral" });
  }
});

test.each(UNRESTORED)("%s does differ with the restoring turned off", (ref) => {
  expect(lossless(unrestored[ref])).not.toEqual(lossless(direct[ref]));
});

test("prompt caching is among what the restoring saves", () => {
  expect(unrestored[GPT].requests[0].body).not.toHaveProperty("prompt_cache_key");
  expect(JSON.stringify(unrestored[ROUTER_CLAUDE])).not.toContain("cache_control");
});

test.each(["anthropic", "openai"])("our list of %s models is OpenClaw's own", (name) => {
  const file = join(import.meta.dirname, `node_modules/openclaw/dist/extensions/${name}/openclaw.plugin.json`);
  const { baseUrl, api, models } = JSON.parse(readFileSync(file, "utf8")).modelCatalog.providers[name];
  const { catalog, ...ours } = BUILT_INS.get(name);
  expect(ours).toMatchObject({ baseUrl, api });
  expect(models).toMatchObject(catalog);
  if (name === "openai") expect(catalog.map(({ compat }) => compat)).toEqual(models.map(({ compat }) => compat));
});

/**
 * On api.openai.com OpenClaw names the previous response in place of the history, and marks free-form tool arguments
 * as closed. In code mode it fits as many tools as it can into the `exec` tool's description.
 */
function lossless({ requests, ...rest }) {
  const isEmptyObjectSchema = (value) =>
    value?.additionalProperties === false && Object.keys(value.properties ?? { a: 0 }).length === 0;
  const opened = (_, value) => {
    if (value?.name === "exec" && value.description.includes("prompt index")) return { ...value, description: "" };
    if (!isEmptyObjectSchema(value)) return value;
    const { properties, required, additionalProperties, ...open } = value;
    return open;
  };
  const bodyOf = ({ previous_response_id, input, tools, ...body }, index) => ({
    ...body,
    input: index === 0 ? input : input?.at(-1),
    tools: JSON.parse(JSON.stringify(tools), opened),
  });
  return { ...rest, requests: requests.map((request, index) => ({ ...request, body: bodyOf(request.body, index) })) };
}
