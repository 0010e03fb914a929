import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { startProvider } from "../src/drill/provider.ts";
import { findGateway } from "../src/healer/gateway/find.ts";
import { watchFolder } from "../src/healer/watch/folder.ts";
import { logFile } from "../src/healer/watch/log.ts";
import { findInstall } from "../src/openclaw/install.ts";
import { connectGateway } from "./support/gateway-client.ts";
import { createInstall, freePort } from "./support/openclaw.ts";
import { relayPidOn, signal } from "./support/processes.ts";
import { ANSWER, chat, SOUND } from "./support/turns.ts";

// One story on a real OpenClaw with no service manager, in three boots. Each test goes on from the one before.

const SLOWLY = { timeout: 240_000, interval: 250 };
let install = null;
let provider = null;
let ward = null;
let relayPort = 0;
let watch = null;

const refuse = (exchange) => exchange.refuse(401, "authentication_error", "Invalid API key");
const readConfig = () => readFileSync(install.configFile, "utf8");
const gatewayPid = async () => (await findGateway(ward)).process?.pid;

function events(since) {
  const lines = readFileSync(logFile(watchFolder(ward.home, ward.install.stateDir)), "utf8").matchAll(
    /^(\S+) (\w+): (.*)$/gm,
  );
  return [...lines]
    .map(([, at, event, text]) => ({ event, text, afterMs: Date.parse(at) - since }))
    .filter(({ afterMs }) => afterMs >= 0);
}

function logged(wanted, since) {
  return vi.waitFor(() => {
    const found = events(since).find(({ event }) => event === wanted);
    if (!found) throw new Error(`No "${wanted}" in ${JSON.stringify(events(since), null, 2)}`);
    return found;
  }, SLOWLY);
}

async function signalGateway(name) {
  const [pid, at] = [await gatewayPid(), Date.now()];
  process.kill(pid, name);
  return at;
}

async function endWatch() {
  watch?.kill();
  await watch;
}

beforeAll(async () => {
  provider = await startProvider((exchange) => (exchange.model === "m" ? SOUND : refuse));
  const models = ["m", "refused"].map((id) => ({ id, name: id, contextWindow: 128_000, maxTokens: 4096 }));
  const mock = { baseUrl: `${provider.origin}/v1`, apiKey: "test-key", api: "openai-completions", models };
  const defaults = { model: { primary: "mock/m" }, heartbeat: { every: "0m" } };
  install = await createInstall({ models: { providers: { mock } }, agents: { defaults } });
  ward = { home: join(install.home, ".clawmend"), install: findInstall(undefined, install.env), env: install.env };
  relayPort = await freePort();
  mkdirSync(ward.home, { mode: 0o700 });
  writeFileSync(join(ward.home, "config.yaml"), `relay: { port: ${relayPort} }`);
  await install.clawmend(["setup", "--yes", "--no-service"], { reject: true });
});

afterAll(async () => {
  await endWatch();
  for (const pid of [await gatewayPid(), await relayPidOn(relayPort)]) signal(pid, "SIGKILL");
  await provider.stop();
  await install.remove();
});

test("it repairs a broken config, and starts the gateway", async () => {
  const whole = `// mine\n${readConfig()}`;
  writeFileSync(install.configFile, whole.replace('"local",', '"local"'));
  watch = install.clawmend(["watch"]);
  await logged("repaired", 0);
  await logged("serving", 0);
  expect(readConfig()).toBe(whole);
});

test("a killed gateway is noticed, and comes back", async () => {
  const at = await signalGateway("SIGKILL");
  const { afterMs } = await logged("down", at);
  console.log(`SIGKILL noticed after ${afterMs} ms`);
  // The policy's own tests hold it to 2 s and 30 s. These limits leave room for a loaded machine.
  expect(afterMs).toBeLessThan(6000);
  await logged("serving", at);
  await logged("repaired", at);
});

test("a frozen gateway is noticed, and replaced", async () => {
  const frozen = await gatewayPid();
  const at = await signalGateway("SIGSTOP");
  const { afterMs } = await logged("frozen", at);
  console.log(`SIGSTOP noticed after ${afterMs} ms`);
  expect(afterMs).toBeLessThan(60_000);
  await logged("serving", at);
  await logged("repaired", at);
  expect(await gatewayPid()).not.toBe(frozen);
});

test("a bad edit is repaired under the running gateway", async () => {
  const [whole, pid, at] = [readConfig().replace("// mine", "// edited"), await gatewayPid(), Date.now()];
  writeFileSync(install.configFile, whole.replace('"loopback",', '"loopback"，'));
  await logged("repaired", at);
  expect([readConfig(), await gatewayPid()]).toEqual([whole, pid]);
});

test("a turn is answered, and one that fails reaches the watchdog", async () => {
  const gateway = await connectGateway(install.port);
  const at = Date.now();
  expect(await chat(gateway, {})).toMatchObject({ ok: true, text: ANSWER });
  expect(await chat(gateway, { model: "mock/refused" })).toMatchObject({ ok: false });
  gateway.close();
  await vi.waitFor(
    () => expect(events(at).map(({ text }) => text)).toContainEqual(expect.stringMatching(/^A turn failed/)),
    SLOWLY,
  );
});

test("`openclaw heal` passes its arguments on, and the test trigger goes all the way", async () => {
  const { exitCode, stdout, all } = await install.openclaw(["heal", "--test-trigger", "--json"]);
  expect(exitCode, all).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ ok: true, steps: [{ ok: true }, { ok: true }, { ok: true }] });
});

test("a deliberate stop is not undone, even by a new watch", async () => {
  const at = await signalGateway("SIGTERM");
  const stop = await logged("stopped", at);
  await endWatch();
  const restartedAt = Date.now();
  watch = install.clawmend(["watch"]);
  await logged("stopped", restartedAt);
  await sleep(3000);
  // A heal for the failed turn may have begun before the stop was seen.
  expect(events(at + stop.afterMs).map(({ event }) => event)).not.toContain("healing");
  expect((await findGateway(ward)).state).toBe("not_running");
});
