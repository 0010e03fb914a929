import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { connectGateway } from "./support/gateway-client.ts";
import { createInstall, freePort } from "./support/openclaw.ts";
import { converse, reloaded } from "./support/parity.ts";
import { startVendors } from "./support/vendors.ts";

const acme = (baseUrl) => ({
  baseUrl,
  api: "openai-completions",
  apiKey: "SECRET",
  models: [{ id: "m", name: "m", contextWindow: 128_000, maxTokens: 4096 }],
});

async function createUser({ baseUrl = "https://llm.example.com/v1", fallbacks = [], env, ...config } = {}) {
  const agents = { defaults: { model: { primary: "acme/m", fallbacks }, heartbeat: { every: "0m" } } };
  const install = await createInstall({ models: { providers: { acme: acme(baseUrl) } }, agents, ...config }, env);
  onTestFinished(install.remove);
  const relayPort = await freePort();
  await install.clawmend(["config", "set", "relay.port", String(relayPort)]);
  return {
    ...install,
    relayPort,
    read: () => readFileSync(install.configFile, "utf8"),
    report: async (args, options) => JSON.parse((await install.clawmend([...args, "--json"], options)).stdout),
    write(path, text) {
      mkdirSync(dirname(join(install.home, path)), { recursive: true });
      writeFileSync(join(install.home, path), text);
    },
  };
}

test("with no terminal and no --yes, setup shows a masked diff and changes nothing", async () => {
  const user = await createUser();
  const before = user.read();
  const { stdout } = await user.clawmend(["setup", "--no-service"], { env: { HOME: user.home } });
  expect(stdout).toMatch(/^\+ +"baseUrl": "http:\/\/127.0.0.1:\d+\/r\/acme-\w+\/v1"[\s\S]*Nothing was changed.*--yes/m);
  const report = await user.report(["setup"]);
  expect(report).toMatchObject({ result: "needs_yes", providers: [{ provider: "acme", protected: true }] });
  expect(stdout + JSON.stringify(report)).not.toContain("SECRET");
  expect(user.read()).toBe(before);
  expect(existsSync(join(user.home, ".clawmend/routes.json"))).toBe(false);
});

test("setup does not point OpenClaw's keys at a stranger's port", async () => {
  const user = await createUser();
  const stranger = createServer((_, response) => response.end("ok")).listen(user.relayPort, "127.0.0.1");
  onTestFinished(() => stranger.close());
  await once(stranger, "listening");
  expect(await user.clawmend(["setup", "--yes"])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/is taken/),
  });
  expect(user.read()).not.toContain("localService");
});

test("status reports what it can when a part is broken or missing", async () => {
  const user = await createUser({ fallbacks: ["github-copilot/gpt-5.4"] });
  await user.clawmend(["setup", "--yes"]);
  user.write(".clawmend/clawmend.sqlite", "not a database, and long enough to be read as a header");
  expect(await user.report(["status"])).toMatchObject({
    openclaw: {
      state: "set_up",
      plugin: { setUp: true },
      providers: [{ protected: true }, { protected: false, reason: expect.any(String) }],
    },
    relay: { state: "stopped" },
    problems: [expect.stringMatching(/database .* cannot be opened/)],
  });

  writeFileSync(
    user.configFile,
    user.read().replace('"providers": {', `"providers": { "new": ${JSON.stringify(acme("https://new.example.com"))},`),
  );
  expect((await user.clawmend(["status"])).stdout).toMatch(
    /out of date[\s\S]*new +direct: clawmend setup has not routed it yet/,
  );

  writeFileSync(user.configFile, "{\n  gateway: { mode: local }\n}");
  expect(await user.clawmend(["status"])).toMatchObject({
    exitCode: 2,
    stdout: expect.stringMatching(/Relay[\s\S]*openclaw.json:2: after mode/),
  });

  rmSync(user.configFile);
  expect(await user.clawmend(["status"])).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("not found") });
  expect((await user.clawmend(["setup", "--yes"])).exitCode).toBe(2);
});

test.each([
  [["--profile", "work"], {}],
  [[], { OPENCLAW_PROFILE: "work" }],
  [[], { OPENCLAW_HOME: "~/service" }],
  [["--profile", "work"], { OPENCLAW_STATE_DIR: "~/state" }],
])("with %j and %j, it means the file that OpenClaw means", async (args, env) => {
  const user = await createUser({ env });
  for (const folder of [".openclaw-work", "service/.openclaw", "state"]) user.write(`${folder}/openclaw.json`, "{}");
  const theirs = (await user.openclaw([...args, "config", "file"])).stdout.trim();
  expect((await user.report(["status", ...args])).openclaw.configFile).toBe(theirs);
});

test("a subscription token in OpenClaw's store keeps Anthropic direct", async () => {
  const user = await createUser({ fallbacks: ["anthropic/claude-opus-5"] });
  const before = user.read();
  const input = `sk-ant-oat01-${"x".repeat(95)}\n`;
  await user.openclaw(["models", "auth", "paste-token", "--provider", "anthropic"], { input, reject: true });
  writeFileSync(user.configFile, before);
  expect((await user.report(["setup"])).providers[1].reason).toMatch(/subscription/);
});

test("OpenClaw accepts what setup writes, and its own rewrite of the file does not hide our changes", async () => {
  const fallbacks = ["anthropic/claude-sonnet-4-6", "openai/gpt-5.4", "openrouter/a/b", "ollama/c"];
  const user = await createUser({ fallbacks });
  const before = JSON.parse(user.read());
  expect((await user.report(["setup", "--yes"])).providers.map((provider) => provider.protected)).toEqual(
    Array(5).fill(true),
  );
  const { stdout } = await user.openclaw(["config", "validate", "--json"]);
  expect(JSON.parse(stdout).valid).toBe(true);
  expect(stdout).not.toContain("clawmend-endpoints");

  await user.openclaw(["config", "set", "logging.level", "debug"], { reject: true });
  expect((await user.report(["setup", "--yes"])).result).toBe("unchanged");
  await user.clawmend(["uninstall", "--yes"]);
  expect(JSON.parse(user.read())).toMatchObject({ logging: { level: "debug" }, models: before.models });
  expect(Object.keys(JSON.parse(user.read()).models.providers)).toEqual(["acme"]);
  expect(user.read()).not.toMatch(/"clawmend|\/r\/|toolSearch|compat/);
});

test("a gateway behind OpenClaw's own proxy and allow list is protected, and goes on answering after uninstall", async () => {
  const vendors = await startVendors(["api.deepseek.com"]);
  onTestFinished(vendors.close);
  const baseUrl = "https://api.deepseek.com/v1";
  const user = await createUser({
    baseUrl,
    proxy: { proxyUrl: vendors.origin },
    plugins: { allow: ["memory-core"] },
    env: { NODE_EXTRA_CA_CERTS: vendors.env.NODE_EXTRA_CA_CERTS },
  });
  // An agent's own copy of the provider, from before setup.
  user.write(".openclaw/agents/main/agent/models.json", JSON.stringify({ providers: { acme: acme(baseUrl) } }));
  const before = user.read();
  await user.clawmend(["setup", "--yes"]);
  const routedUrl = JSON.parse(user.read()).models.providers.acme.baseUrl;
  await user.startGateway();
  const gateway = await connectGateway(user.port);
  onTestFinished(gateway.close);

  const routed = await converse(gateway, vendors, "acme/m");
  await vi.waitFor(
    async () =>
      expect(await user.report(["status"])).toMatchObject({
        relay: { state: "running" },
        traffic: { answered: 3, pluginSeen: true },
        problems: [],
      }),
    { timeout: 20_000 },
  );

  user.write(".openclaw/agents/main/agent/models.json", JSON.stringify({ providers: { acme: acme(routedUrl) } }));
  await reloaded(gateway, () => user.clawmend(["uninstall", "--yes"], { reject: true }));
  expect(user.read()).toBe(before);
  expect(await converse(gateway, vendors, "acme/m")).toMatchObject({
    requests: routed.requests.map(({ url }) => ({ url })),
  });
  await user.stopGateway();
  expect((await user.report(["status"])).traffic.answered).toBe(3);
});
