import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate as nextTurnOfLoop } from "node:timers/promises";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { rawRows } from "../../test/support/journal.ts";
import { storePath } from "../store/location.ts";
import { readRunFacts, saveRunFacts } from "../store/runs.ts";
import { openStore } from "../store/store.ts";
import plugin from "./index.ts";

const NOW = 1_800_000_000_000;
const RUN = { runId: "r", agentId: "main", sessionKey: "k", sessionId: "s", modelProviderId: "a", modelId: "m" };
let home = "";

beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), "clawmend-plugin-"));
  vi.useFakeTimers({ toFake: ["Date"], now: NOW });
});
afterEach(() => {
  vi.useRealTimers();
  rmSync(home, { recursive: true });
});

/** One more copy of the plugin, in a host that has `config` and these auth profiles for provider `a`. */
function load(config = {}, profiles = {}) {
  const copy = { warnings: [] };
  plugin.register({
    pluginConfig: { home },
    logger: { warn: (message) => copy.warnings.push(message) },
    on: (name, handler) => Object.assign(copy, { [name]: handler }),
    registerCommand: () => {},
    registerCli: () => {},
    registerService: (service) => Object.assign(copy, { service }),
    lifecycle: { registerRuntimeLifecycle: ({ dispose }) => onTestFinished(dispose) },
    runtime: {
      config: { current: () => config },
      agent: { resolveAgentDir: () => "", session: { getSessionEntry: () => undefined } },
      state: { resolveStateDir: () => "/state" },
      events: { onAgentEvent: () => () => {} },
      modelConfig: {
        resolveDefaultModelForAgent: () => ({ provider: "a", model: "m" }),
        resolveAllowedModelRef: () => ({ error: "model not allowed" }),
      },
      modelAuth: {
        ensureAuthProfileStore: () => ({ usageStats: profiles }),
        resolveAuthProfileOrder: ({ provider }) => (provider === "a" ? Object.keys(profiles) : []),
      },
    },
  });
  return copy;
}

/** Waits for no timer and no I/O, so the facts are in the store before a request could have left. */
async function factsOfCall(copy, run = {}) {
  copy.before_model_resolve({ prompt: "" }, { ...RUN, ...run });
  await nextTurnOfLoop();
  copy.model_call_started({ runId: "r" }, { trace: { traceId: "t" } });
  await nextTurnOfLoop();
  await using store = await openStore(home);
  return await readRunFacts(store, "t");
}

async function startJob(payload) {
  load().cron_changed({ action: "started", jobId: "j", job: { payload } });
  await nextTurnOfLoop();
  return { trigger: "cron", jobId: "j" };
}

test("a job that one copy saw start is described by another, and keeps its clock on a fallback", async () => {
  const run = await startJob({ fallbacks: ["b/m"], timeoutSeconds: 60 });
  const facts = { unattended: true, deadlineAt: NOW + 60_000, candidates: ["a/m", "b/m"], fallbacksInDoubt: false };
  expect(await factsOfCall(load(), run)).toMatchObject(facts);
  vi.setSystemTime(NOW + 20_000);
  expect(await factsOfCall(load(), { ...run, modelProviderId: "b" })).toMatchObject(facts);
});

test("a key that stands in place of a model's name is in no note", async () => {
  const key = "sk-proj-Zx81kQ4mT7vB2nR9cL5wY3hJ6dF0gA8s";
  const run = await startJob({ model: key, fallbacks: [`b/${key}`] });
  expect((await factsOfCall(load(), { ...run, modelId: key })).candidates).toHaveLength(2);
  await using store = await openStore(home);
  expect((await rawRows(store)).run_notes).not.toContain(key);
});

test.for([
  [{}, undefined, NOW + 3_600_000],
  [{}, 300, NOW + 300_000],
  [{}, 0, NOW + 3_600_000],
  [{ timeoutSeconds: 0 }, 300, undefined],
])("the deadline of job %j under an agent timeout of %s", async ([payload, timeoutSeconds, deadlineAt]) => {
  const facts = await factsOfCall(load({ agents: { defaults: { timeoutSeconds } } }), await startJob(payload));
  expect(facts.deadlineAt).toBe(deadlineAt);
});

test("a job that was not seen to start has no deadline, and doubtful fallbacks", async () => {
  const facts = await factsOfCall(load(), { trigger: "cron", jobId: "j" });
  expect([facts.deadlineAt, facts.fallbacksInDoubt]).toEqual([undefined, true]);
});

test.for([
  ["webchat", {}, false],
  ["signal", {}, true],
  ["signal", { streaming: { block: { enabled: false } } }, false],
  ["telegram", { streaming: { mode: "partial" } }, false],
  [
    "telegram",
    { streaming: { mode: "partial" }, accounts: { default: { streaming: { block: { enabled: true } } } } },
    true,
  ],
])("with block streaming as the default, drafts on %s with %j are final: %s", async ([channel, settings, final]) => {
  const config = { agents: { defaults: { blockStreamingDefault: "on" } }, channels: { [channel]: settings } };
  expect(await factsOfCall(load(config), { channel })).toMatchObject({
    draftsAreFinal: final,
    fallbacksInDoubt: false,
  });
  expect(await factsOfCall(load(config), { channel })).toMatchObject({ fallbacksInDoubt: final });
});

test.for([
  [{ one: {}, two: { cooldownUntil: NOW - 1 } }, ["a"]],
  [{ one: {}, two: { cooldownUntil: NOW + 1 } }, []],
  [{ one: {}, two: { disabledUntil: NOW + 1 } }, []],
])("spare keys among %j", async ([profiles, providers]) => {
  expect((await factsOfCall(load({}, profiles))).providersWithSpareKey).toEqual(providers);
});

test("a corrupt database makes no hook throw or wait, and is reported once", async () => {
  writeFileSync(storePath(home), "not a database ".repeat(100));
  const copy = load();
  expect(copy.before_model_resolve({ prompt: "" }, RUN)).toBeUndefined();
  expect(copy.model_call_started({ runId: "r" }, { trace: { traceId: "t" } })).toBeUndefined();
  await new Promise((resolve) => setTimeout(resolve, 1500));
  expect(copy.warnings).toEqual([expect.stringContaining("cannot be opened")]);
});

test("the gateway's start prunes old runs", async () => {
  await using store = await openStore(home);
  await saveRunFacts(store, "old", { runId: "old" });
  vi.setSystemTime(NOW + 4 * 86_400_000);
  await saveRunFacts(store, "new", { runId: "new" });
  const { service } = load();
  await service.start();
  await nextTurnOfLoop();
  await service.stop();
  expect([await readRunFacts(store, "old"), await readRunFacts(store, "new")]).toEqual([undefined, { runId: "new" }]);
});
