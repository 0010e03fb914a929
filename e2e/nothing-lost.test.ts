// What a user would notice only days after setup or uninstall.
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { connectGateway } from "./support/gateway-client.ts";
import { createInstall, freePort, until } from "./support/openclaw.ts";
import { converse } from "./support/parity.ts";
import { startVendors } from "./support/vendors.ts";

const MODELS = [{ id: "m", name: "m", contextWindow: 128_000, maxTokens: 4096 }];

async function createUser(providers, config, env) {
  const primary = `${Object.keys(providers)[0]}/m`;
  const user = await createInstall(
    { models: { providers }, agents: { defaults: { model: { primary }, heartbeat: { every: "0m" } } }, ...config },
    env,
  );
  onTestFinished(user.remove);
  await user.clawmend(["config", "set", "relay.port", String(await freePort())]);
  return { ...user, status: async () => JSON.parse((await user.clawmend(["status", "--json"])).stdout) };
}

/** Answers in Ollama's shape and in OpenAI's. */
async function startEmbedder() {
  const keys = [];
  const server = createServer(async (request, response) => {
    const inputs = [(await json(request).catch(() => ({}))).input ?? []].flat();
    keys.push(request.headers.authorization);
    const embeddings = inputs.map(() => [1, 0.5, 0.25]);
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ embeddings, data: embeddings.map((embedding, index) => ({ index, embedding })) }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { origin: `http://127.0.0.1:${server.address().port}`, keys };
}

test.for([
  ["ollama", "", { api: "ollama", apiKey: "ollama-local" }],
  ["acme", "/v1", { api: "openai-completions", apiKey: "own-key" }],
])("memory search through %s still finds its notes after setup", async ([id, path, settings]) => {
  const { origin, keys } = await startEmbedder();
  const providers = { [id]: { baseUrl: origin + path, models: MODELS, ...settings } };
  const user = await createUser(providers, { memory: { search: { provider: id, model: "embed" } } });
  mkdirSync(join(user.home, ".openclaw/workspace"));
  writeFileSync(join(user.home, ".openclaw/workspace/MEMORY.md"), "My cat is called Biscuit.\n");
  await user.openclaw(["memory", "index", "--force"], { reject: true });
  const keyBefore = keys.at(-1);
  keys.length = 0;

  await user.clawmend(["setup", "--yes"], { reject: true });
  expect((await user.status()).openclaw.providers).toMatchObject([{ provider: id, protected: true }]);
  expect((await user.openclaw(["memory", "search", "Biscuit"])).all).toContain("My cat is called Biscuit");
  expect(new Set(keys)).toEqual(new Set([keyBefore]));
});

test("a remote provider that also embeds is relayed, and OpenClaw does not undo the uninstall", async () => {
  const vendors = await startVendors(["llm.example.com"]);
  onTestFinished(vendors.close);
  const acme = { baseUrl: "https://llm.example.com/v1", api: "openai-completions", apiKey: "k", models: MODELS };
  // Anthropic's rows double the file, and OpenClaw restores its backup over a config that has shrunk by half.
  const agents = { defaults: { model: { primary: "acme/m", fallbacks: ["anthropic/claude-opus-5"] } } };
  const memory = { search: { provider: "acme", model: "embed" } };
  const user = await createUser(
    { acme },
    { agents, memory },
    { ...vendors.env, ANTHROPIC_API_KEY: "sk-ant-api03-test" },
  );
  await user.clawmend(["setup", "--yes"], { reject: true });
  await user.openclaw(["config", "set", "agents.defaults.timeoutSeconds", "7000"], { reject: true });

  await user.startGateway();
  const gateway = await connectGateway(user.port);
  await converse(gateway, vendors, "acme/m");
  await vi.waitFor(async () => expect((await user.status()).traffic.answered).toBeGreaterThan(0), 20_000);
  gateway.close();
  await user.stopGateway();

  await user.clawmend(["uninstall", "--yes"], { reject: true });
  // It has settled on a config by then, and the rest of a boot is most of its cost.
  const before = user.gatewayOutput().length;
  user.spawnGateway();
  await until(() => user.gatewayOutput().includes("[gateway] starting...", before));
  await user.stopGateway("SIGKILL");
  const config = readFileSync(user.configFile, "utf8");
  expect(config).toContain("7000");
  expect(config).not.toContain("localService");
});
