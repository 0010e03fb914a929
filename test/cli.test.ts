import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { ask } from "../src/drill/ask.ts";
import { runEffectScenario } from "../src/drill/effects/run-scenario.ts";
import { EFFECT_SCENARIOS } from "../src/drill/effects/scenarios.ts";
import { inOrder, startProvider } from "../src/drill/provider.ts";
import { runScenario } from "../src/drill/run-scenario.ts";
import { SCENARIOS } from "../src/drill/scenarios.ts";
import { clawmend, MAIN, serve, temporaryHome } from "./support/cli.ts";

const ANSWER = { text: "A sound answer." };
const QUESTION = { protocol: "chat", model: "m" };

async function providerOf(...behaviours) {
  const provider = await startProvider(inOrder(...behaviours));
  onTestFinished(() => provider.stop());
  return provider;
}

describe("serve", () => {
  test("with nothing to protect says so, and what to do", async () => {
    const { banner } = await serve(temporaryHome(), []);
    expect(banner).toMatch(/Nothing to protect[\s\S]*setup[\s\S]*--upstream[\s\S]*drill/);
  });

  test("obeys --deliver and --stall-timeout, and log shows each decision", async () => {
    const [home, provider] = [temporaryHome(), await providerOf("silence-in-text", ANSWER)];
    const relay = await serve(home, [
      "--upstream",
      `${provider.origin}/v1`,
      "--deliver",
      "whole",
      "--stall-timeout",
      "1s",
    ]);
    const headers = { traceparent: `00-${"c".repeat(32)}-${"d".repeat(16)}-01` };
    expect((await ask(relay.origin, { ...QUESTION, headers })).text).toBe(provider.exchanges[1].answered);
    await ask(relay.origin, { ...QUESTION, model: "other\u001b[2J\nforged" });
    await relay.stop();

    expect((await clawmend(home, ["log", "--run", "cccc"])).stdout.split("\n")).toEqual([
      expect.stringMatching(
        /run=cccccccc model=\S+\/m class=stall action=retry attempt=1 delay=[\d.]+m?s tokens=~\d+\+\d+$/,
      ),
      expect.stringMatching(/run=cccccccc model=\S+\/m action=answer attempt=2 tokens=12\+9/),
    ]);
    expect((await clawmend(home, ["log", "-n", "1"])).stdout).toContain("other?[2J?forged action=answer");
  });

  test("finishes the turn in flight on SIGTERM", async () => {
    const provider = await providerOf((exchange) => sleep(700).then(() => exchange.answer(ANSWER)));
    const relay = await serve(temporaryHome(), ["--upstream", provider.origin]);
    const asked = ask(relay.origin, QUESTION);
    await vi.waitUntil(() => provider.exchanges.length > 0, 10_000);
    expect((await relay.stop()).exitCode).toBe(0);
    expect(await asked).toMatchObject({ status: 200, broken: false });
  });

  test("leaves all that was stored in the one file when it stops", async () => {
    const home = temporaryHome();
    const relay = await serve(home, []);
    expect((await clawmend(home, ["run", "--key", "a", "--", process.execPath, "-v"])).exitCode).toBe(0);
    await relay.stop();
    expect(readdirSync(home).filter((name) => /-(wal|shm)$/.test(name))).toEqual([]);
  });

  test("picks up a changed config, and under OpenClaw starts on a bad one", async () => {
    const [home, provider] = [temporaryHome(), await providerOf("status-503")];
    writeFileSync(join(home, "config.yaml"), "relay:\n  deliver: fast\n");
    const relay = await serve(home, ["--managed", "--upstream", provider.origin]);
    expect((await clawmend(home, ["config", "set", "relay.deliver", "whole"])).exitCode).toBe(0);
    await clawmend(home, ["config", "set", "relay.retry.schedule", "[]"]);
    await sleep(300);
    expect((await ask(relay.origin, QUESTION)).status).toBe(503);
    expect((await relay.stop()).stderr).toContain("config.yaml:2: relay.deliver");
  });

  test("under OpenClaw ends when its parent is killed", async () => {
    const args = JSON.stringify([MAIN, "serve", "--managed", "--port", "0"]);
    const script = `require("node:child_process").spawn(process.execPath, ${args}, { stdio: "inherit" })`;
    const parent = spawn(process.execPath, ["-e", script], { env: { CLAWMEND_HOME: temporaryHome() } });
    await once(parent.stdout, "data");
    parent.kill("SIGKILL");
    // The relay holds the other end of the pipe.
    expect(await once(parent, "close")).toEqual([null, "SIGKILL"]);
  });

  test("names a port that is taken", async () => {
    const { port } = await providerOf(ANSWER);
    const { exitCode, stderr } = await clawmend(temporaryHome(), ["serve", "--port", String(port)]);
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining(`Port ${port} is taken`)]);
  });
});

test.for([
  [["serve"], "config.yaml:2: relay.prot: unknown key"],
  [["serve", "--stall-timeout", "2"], "with its unit"],
  [["serve", "--deliver", "fast"], "live, whole"],
  [["serve", "--port", "99999"], "0 to 65535"],
  [["serve", "--upstream", "localhost:8000"], "begins with http://"],
  [["serve", "--upstream", "https://me:SECRET@provider.example"], "no user name or password"],
  [["config", "get"], "relay.prot"],
  [["frobnicate"], "unknown command"],
])("%j is bad usage", async ([args, cause]) => {
  const home = temporaryHome();
  writeFileSync(join(home, "config.yaml"), "relay:\n  prot: 1\n");
  const { exitCode, all } = await clawmend(home, args);
  expect([exitCode, all]).toEqual([2, expect.stringContaining(cause)]);
  expect(all).not.toMatch(/SECRET|\n\s+at /);
});

describe("drill", () => {
  test("passes with no OpenClaw, and its decisions show in the log", { timeout: 120_000 }, async () => {
    const home = temporaryHome();
    const { exitCode, stdout } = await clawmend(home, ["drill", "--json"]);
    const { results } = JSON.parse(stdout);
    expect(results.filter(({ passed }) => !passed)).toEqual([]);
    expect([exitCode, results.length]).toEqual([0, SCENARIOS.length + EFFECT_SCENARIOS.length]);
    expect(results.find(({ name }) => name === "withheld-answer")).toMatchObject({ writes: 1 });
    expect(results[0]).toMatchObject({ fired: ["connection_lost → retry", "answer"], recoveryMs: expect.any(Number) });
    expect((await clawmend(home, ["log"])).stdout).toMatch(
      /drill run=\w+ model=drill\/outage class=unreachable action=retry/,
    );
  });

  test.for([
    ["cut-in-text", { retry: { schedule: [] } }],
    ["tool-loop-is-stopped", { runaway: { failing_calls: 99 } }],
    ["stall-is-raced", { stall: { timeout: "1s" } }],
  ])("fails %s when that protection is off", async ([name, settings]) => {
    const { result } = await runScenario({ ...SCENARIOS.find((scenario) => scenario.name === name), settings });
    expect(result).toMatchObject({ passed: false, problem: expect.any(String) });
  });

  test.concurrent.for(EFFECT_SCENARIOS)(
    "counts a duplicate in $name when the guard is off",
    async (scenario, { expect }) => {
      const result = await runEffectScenario({ ...scenario, settings: { guard: false } });
      expect(result).toMatchObject({ passed: false, problem: expect.stringContaining("the endpoint counted") });
      expect(result.writes).toBeGreaterThan(scenario.writes);
    },
  );
});
