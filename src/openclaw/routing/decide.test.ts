import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect, onTestFinished, test } from "vitest";
import { decideProviders } from "./decide.ts";
import { readLogins } from "./logins.ts";

const custom = (rest = {}) => ({ baseUrl: "https://llm.example.com/v1", models: [{ id: "m" }], ...rest });

function decide(model, { entry, env = {}, defaults, stateDir = "/nowhere", ...rest } = {}) {
  const providers = entry ? { [model.split("/")[0]]: entry } : {};
  const settings = { models: { providers }, agents: { defaults: { model, ...defaults } }, ...rest };
  const install = { stateDir };
  return decideProviders(
    { install, settings, env, logins: readLogins(install, settings) },
    rest.plugins?.enabled === false,
  )[0];
}

const OPUS = "anthropic/claude-opus-5";
const GPT = "openai/gpt-5.4";
const CODEX = { entries: { codex: { enabled: true } } };
const PROXY = "http://proxy.example.com:3128";

test.each([
  [/subscription/, OPUS, { auth: { profiles: { a: { provider: "anthropic", mode: "token" } } } }],
  [/subscription/, OPUS, { env: { ANTHROPIC_API_KEY: "sk-ant-oat01-x" } }],
  [/subscription/, "p/m", { entry: custom({ auth: "oauth" }) }],
  [/claude-cli runtime/, OPUS, { defaults: { models: { [OPUS]: { agentRuntime: { id: "claude-cli" } } } } }],
  [/Codex/, GPT, { plugins: CODEX }],
  [/Codex/, GPT, { plugins: CODEX, defaults: { models: { [GPT]: { agentRuntime: { id: "openclaw" } } } } }],
  [/serviceTier/, GPT, { defaults: { models: { [GPT]: { params: { serviceTier: "flex" } } } } }],
  [/only as the provider "openai"/, "p/m", { entry: custom({ baseUrl: "https://api.openai.com/v1" }) }],
  [/ANTHROPIC_BASE_URL/, OPUS, { env: { ANTHROPIC_BASE_URL: "https://x.example.com" } }],
  [/limits of claude-next/, "anthropic/claude-next", {}],
  [/does not know its address/, "moonshot/kimi-k2.6", {}],
  [/which API/, "minimax/m", { entry: custom({ baseUrl: "https://api.minimax.io/anthropic" }) }],
  [/plugins.enabled/, OPUS, { plugins: { enabled: false } }],
  [/transport of its own/, "github-copilot/gpt-5.4", {}],
  [/host name x.openai.azure.com/, "p/m", { entry: custom({ baseUrl: "https://x.openai.azure.com/openai/v1" }) }],
  [/host name ollama.com/, "ollama/m", { entry: custom({ baseUrl: "https://ollama.com", api: "ollama" }) }],
  [
    /speak google-generative-ai/,
    "p/m",
    { entry: custom({ models: [{ id: "m" }, { id: "g", api: "google-generative-ai" }] }) },
  ],
  [/localService/, "p/m", { entry: custom({ localService: { command: "/bin/server" } }) }],
  [/request.tls/, "p/m", { entry: custom({ request: { tls: { ca: "x" } } }) }],
  [/request.proxy/, "p/m", { entry: custom({ request: { proxy: { mode: "env-proxy" } } }) }],
  [/allowPrivateNetwork/, "p/m", { entry: custom({ request: { allowPrivateNetwork: false } }) }],
  [/loopbackMode/, "p/m", { entry: custom(), proxy: { proxyUrl: PROXY, loopbackMode: "block" } }],
  [/127.0.0.1 to NO_PROXY/, "p/m", { entry: custom(), env: { HTTP_PROXY: PROXY } }],
  [
    /gpu.lan to NO_PROXY/,
    "p/m",
    { entry: custom({ api: "ollama", baseUrl: "http://gpu.lan:11434" }), env: { http_proxy: PROXY } },
  ],
  [/password or a query/, "p/m", { entry: custom({ baseUrl: "https://llm.example.com/v1?key=1" }) }],
  [/variable HOST/, "p/m", { entry: custom({ baseUrl: `https://\${HOST}/v1` }) }],
  [/not an http/, "p/m", { entry: custom({ baseUrl: "localhost:8000/v1" }) }],
])("stays direct: %s", (reason, model, config) => {
  expect(decide(model, config)).toMatchObject({ routed: false, reason: expect.stringMatching(reason) });
});

test.each([
  ["an API key", OPUS, { auth: { profiles: { a: { provider: "anthropic", mode: "api_key" } } } }],
  ["OpenAI with no Codex plugin", GPT, {}],
  ["OpenAI kept off Codex", GPT, { plugins: CODEX, entry: { agentRuntime: { id: "openclaw" } } }],
  ["another vendor's fast mode", GPT, { defaults: { models: { [OPUS]: { params: { fastMode: true } } } } }],
  [
    "a proxy that spares loopback",
    "p/m",
    { entry: custom(), env: { HTTP_PROXY: PROXY, NO_PROXY: "localhost, 127.0.0.1" } },
  ],
  ["a proxy for HTTPS only", "p/m", { entry: custom(), env: { HTTPS_PROXY: PROXY } }],
  ["a custom endpoint with plugins off", "p/m", { entry: custom(), plugins: { enabled: false } }],
])("is routed: %s", (_, model, config) => {
  expect(decide(model, config).routed).toBe(true);
});

test("a provider with a catalog keeps its own baseUrl, and its models move", () => {
  const { endpoints } = decide("moonshot/m", {
    entry: custom({ baseUrl: "https://api.moonshot.cn/v1", api: "openai-completions" }),
  });
  expect(endpoints.map(({ path }) => path)).toEqual([["models", "providers", "moonshot", "models", { id: "m" }]]);
});

test("a login that only OpenClaw's store knows keeps the provider direct", () => {
  const stateDir = mkdtempSync(join(tmpdir(), "clawmend-"));
  onTestFinished(() => rmSync(stateDir, { recursive: true }));
  mkdirSync(join(stateDir, "agents/main/agent"), { recursive: true });
  const database = new DatabaseSync(join(stateDir, "agents/main/agent/openclaw-agent.sqlite"));
  database.exec(
    `create table auth_profile_store as select '{"profiles":{"a":{"provider":"openai","type":"oauth"}}}' as store_json, 0 as updated_at`,
  );
  database.close();
  expect(decide(GPT, { stateDir }).reason).toMatch(/subscription/);
  expect(decide(OPUS, { stateDir }).routed).toBe(true);
});

test("OpenRouter's preferences are merged for each model, and one agent's own keep it direct", () => {
  const entry = { params: { provider: { sort: "price", zdr: true } } };
  const defaults = { models: { "openrouter/a/b": { params: { provider: { sort: "latency" } } } } };
  expect(decide("openrouter/a/b", { entry, defaults }).extras.preferences).toEqual({
    "*": { sort: "price", zdr: true },
    "a/b": { sort: "latency", zdr: true },
  });
  const agents = { defaults: { model: "openrouter/a/b" }, entries: { x: { params: { provider: { zdr: true } } } } };
  expect(decide("openrouter/a/b", { agents }).routed).toBe(false);
});

test("a built-in provider's routed models name their API", () => {
  const { endpoints, pins } = decide("deepseek/deepseek-v4-pro", { entry: { models: [{ id: "own" }] } });
  expect(endpoints.at(-1).newRow.api).toBe("openai-completions");
  expect(pins).toContainEqual({ path: [...endpoints[0].path, "api"], value: "openai-completions" });
});
