import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startProvider } from "../../src/drill/provider.ts";
import { connectGateway } from "./gateway-client.ts";
import { createInstall, freePort } from "./openclaw.ts";
import { relayPidOn, signal } from "./processes.ts";
import { chat, runJob } from "./turns.ts";

const APIS = {
  responses: { api: "openai-responses", path: "/v1" },
  messages: { api: "anthropic-messages", path: "" },
  ollamalike: { api: "ollama", path: "" },
};
const CHAT_API = { api: "openai-completions", path: "/v1" };

/**
 * A running gateway with simulated providers, stock unless `relay` gives the `relay` section of clawmend's config.
 * `effects` is its other section.
 *
 * `scripts` maps each `provider/model` to its behaviour. A provider that is not in APIS speaks Chat Completions.
 * Each scenario has a model of its own, so that scenarios can run side by side.
 */
export async function startStage({ scripts, relay, effects, config = {}, beforeBoot }) {
  const refs = Object.keys(scripts);
  const servers = {};
  const providers = {};
  for (const [name, own] of Map.groupBy(refs, (ref) => ref.split("/")[0])) {
    const { api, path } = APIS[name] ?? CHAT_API;
    servers[name] = await startProvider((exchange, earlier) => scripts[`${name}/${exchange.model}`](exchange, earlier));
    const models = own
      .map((ref) => ref.split("/")[1])
      .map((id) => ({ id, name: id, reasoning: id.includes("think"), contextWindow: 128_000, maxTokens: 4096 }));
    providers[name] = { baseUrl: servers[name].origin + path, apiKey: "test-key", api, models };
  }
  const defaults = { model: refs[0], maxConcurrent: 32, heartbeat: { every: "0m" }, ...config.agents?.defaults };
  const install = await createInstall({ ...config, models: { providers }, agents: { defaults } });
  const home = join(install.home, ".clawmend");
  const relayPort = await freePort();
  let gateway = null;

  const relayPid = () => relayPidOn(relayPort);

  async function close() {
    gateway?.close();
    await install.stopGateway();
    // OpenClaw stops the relay that it started, unless it had to be killed.
    signal(await relayPid(), "SIGKILL");
    await install.remove();
    await Promise.all(Object.values(servers).map((server) => server.stop()));
  }

  try {
    if (relay) {
      mkdirSync(home, { mode: 0o700 });
      writeFileSync(join(home, "config.yaml"), JSON.stringify({ relay: { port: relayPort, ...relay }, effects }));
      const setup = await install.clawmend(["setup", "--yes"]);
      if (setup.exitCode !== 0) throw new Error(`clawmend setup failed:\n${setup.all}`);
    }
    await beforeBoot?.(install);
    await install.startGateway();
    gateway = await connectGateway(install.port);
  } catch (error) {
    await close();
    throw error;
  }

  return {
    install,
    home,
    get gateway() {
      return gateway;
    },
    async killAndRestart() {
      await install.stopGateway("SIGKILL");
      gateway.close();
      await install.startGateway();
      gateway = await connectGateway(install.port);
    },
    servers,
    relayPid,
    close,
    chat: (options) => chat(gateway, options),
    runJob: (options) => runJob(gateway, options),
    requestsTo(ref) {
      const [provider, model] = ref.split("/");
      return servers[provider].exchanges.filter((exchange) => exchange.model === model);
    },
  };
}
