import { randomUUID } from "node:crypto";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { startProvider } from "../../src/drill/provider.ts";
import { startSandbox } from "../../src/drill/sandbox.ts";
import { connectGateway } from "../support/gateway-client.ts";
import { createInstall, freePort, OPENCLAW, until } from "../support/openclaw.ts";
import { relayPidOn, signal } from "../support/processes.ts";
import { ANSWER, chat, SOUND } from "../support/turns.ts";

/** Someone with an `openclaw` on their PATH, one simulated provider, and the clawmend whose command is given. */
export async function createUser(clawmend, release = OPENCLAW) {
  const bin = mkdtempSync(join(tmpdir(), "clawmend-bin-"));
  const openclaw = join(bin, "openclaw");
  function changeRelease(entry) {
    rmSync(openclaw, { force: true });
    symlinkSync(entry, openclaw);
  }
  changeRelease(release);

  let steps = [];
  const provider = await startProvider(() => steps.shift() ?? SOUND);
  const sandbox = await startSandbox();
  const models = [{ id: "m", name: "m", contextWindow: 128_000, maxTokens: 4096 }];
  const acme = { baseUrl: `${provider.origin}/v1`, apiKey: "test-key", api: "openai-completions", models };
  const install = await createInstall(
    {
      // Earlier releases refuse the key.
      models: { catalogRefresh: undefined, providers: { acme } },
      agents: { defaults: { model: { primary: "acme/m" }, heartbeat: { every: "0m" } } },
    },
    { PATH: [bin, dirname(process.execPath), "/usr/bin", "/bin"].join(delimiter) },
    { openclaw, clawmend },
  );
  const relayPort = await freePort();
  mkdirSync(join(install.home, ".clawmend"), { mode: 0o700 });
  await install.clawmend(["config", "set", "relay.port", String(relayPort)], { reject: true });
  let gateway = null;

  async function stop() {
    gateway?.close();
    await install.stopGateway();
    signal(await relayPidOn(relayPort), "SIGKILL");
    await until(async () => !(await relayPidOn(relayPort)));
  }
  onTestFinished(async ({ task }) => {
    if (task.result.state === "fail" && gateway) console.error(install.gatewayOutput().slice(-6000));
    await stop();
    await Promise.all([install.remove(), provider.stop(), sandbox.stop()]);
    rmSync(bin, { recursive: true });
  });

  const report = async (...args) => JSON.parse((await install.clawmend([...args, "--json"])).stdout);
  function turn(...script) {
    steps = script;
    return chat(gateway, {});
  }

  return {
    ...install,
    relayPort,
    changeRelease,
    stop,
    report,
    turn,
    read: () => readFileSync(install.configFile, "utf8"),
    async start() {
      await install.startGateway();
      gateway = await connectGateway(install.port);
    },
    /** OpenClaw might get past a 503 alone, so the relay's own count is read. */
    async expectProtectedTurn() {
      const saved = async () => (await report("status")).traffic?.saved ?? 0;
      const before = await saved();
      expect(await turn("status-503")).toMatchObject({ ok: true, text: ANSWER });
      await expect.poll(saved, { timeout: 30_000 }).toBe(before + 1);
    },
    /** How often a write arrives that the model sends again after its answer was withheld. */
    async writesOfRepeatedCall() {
      const path = `/${randomUUID()}`;
      sandbox.treat(path, "withhold", "answer");
      const command = `curl -sS -m 2 -X POST ${sandbox.origin}${path} -d '{"text":"Ship it"}'`;
      const post = { call: { name: "exec", argumentsText: JSON.stringify({ command, yieldMs: 60_000 }) } };
      expect(await turn(post, post)).toMatchObject({ ok: true });
      return sandbox.writes(path).length;
    },
  };
}
