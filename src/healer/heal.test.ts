// The engine, around a simulated probe and handlers: a setting is a fault while its value begins with "bad".
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { temporaryHome } from "../../test/support/cli.ts";
import { healLines } from "../cli/healer-lines.ts";
import { configSchema } from "../config/schema.ts";
import { decideItem, listItems } from "../review/queue.ts";
import { openStore } from "../store/store.ts";
import { loadCases } from "./cases/library.ts";
import { heal } from "./heal.ts";
import { examine } from "./patient.ts";
import { createKeeper } from "./repairs/keeper.ts";
import { lockRepairs } from "./repairs/lock.ts";
import { newRecord, readRecords, saveRecord } from "./repairs/records.ts";
import { statsOf } from "./repairs/stats.ts";
import { tend } from "./repairs/tend.ts";
import { undo } from "./repairs/undo.ts";

const world = vi.hoisted(() => ({}));
const words = (en) => ({ en, zh: en });
const set = (key, value, more) => ({
  summary: words(`set ${key}`),
  actions: [{ do: "config.set", path: [key], value }],
  ...more,
});
const ASK = { needsOwner: words("one of two readings") };

vi.mock("./patient.ts", { spy: true });
vi.mock("./config/probe.ts", () => ({
  probeConfig: async ({ config }) => {
    world.whileVerifying?.();
    return Object.entries(config.data)
      .filter(([, value]) => value.startsWith("bad"))
      .map(([key, value]) => ({
        isWarning: value.endsWith("harmless"),
        case: "config-bad-value",
        category: "config",
        subject: key,
        detail: words(`${key} is bad`),
        blocksStart: true,
        fixes: world.fixes[key] ?? [],
      }));
  },
}));
vi.mock("./config/handlers.ts", () => ({
  CONFIG_HANDLERS: {
    async "config.set"({ path: [key], value }, { install: { configFile } }, keep) {
      const text = readFileSync(configFile, "utf8");
      keep.copy(configFile);
      await sleep(5);
      writeFileSync(configFile, text.replace(new RegExp(`${key}: ".*"`), `${key}: "${value}"`));
      if (value === "throws") throw new Error("half way");
    },
  },
}));
vi.mock("./gateway/probe.ts", () => ({
  probeGateway: async () =>
    world.isDown
      ? [
          {
            case: "gateway-down",
            category: "gateway",
            subject: "",
            detail: words("down"),
            fixes: [{ summary: words("start"), actions: [{ do: "gateway.restart" }] }],
          },
        ]
      : [],
}));
vi.mock("./gateway/handlers.ts", () => ({
  GATEWAY_HANDLERS: { "gateway.restart": async () => Object.assign(world, { isDown: false }) },
}));
vi.mock("./gateway/find.ts", () => ({ findGateway: async () => ({ state: world.isDown ? "not_running" : "ready" }) }));
vi.mock("./config/snapshots.ts", () => ({ saveGoodConfig: () => world.snapshots++ }));
vi.mock("./install/probe.ts", () => ({ probeInstall: async () => world.install() }));
vi.mock("./providers/probe.ts", () => ({ probeModelHealth: async () => [], probeProviders: async () => [] }));
vi.mock("./storage/probes.ts", () => ({
  probeDatabases: async () => [],
  probeDisk: async () => [],
  probePermissions: async () => [],
}));
vi.mock("./escalation/coding-agent.ts", () => ({ askCodingAgent: async () => world.plans.shift() }));

let ward = null;
const configOf = (values) =>
  `{\r\n${Object.entries({ a: "ok", b: "ok", c: "ok", d: "ok", e: "ok", ...values })
    .map(([key, value]) => `  ${key}: "${value}", // 注释\r\n`)
    .join("")}}\r\n`;
const write = (values) => writeFileSync(ward.install.configFile, configOf(values));
const text = () => readFileSync(ward.install.configFile, "utf8");
const run = (options) => heal(ward, { trigger: "owner", restart: true, network: true, ...options });
const statesOf = ({ repairs }) => repairs.map(({ state }) => state);

async function answer(item, verdict) {
  await using store = await openStore(ward.home);
  await decideItem(store, item, verdict, "owner");
  return await tend(ward);
}

async function openItems() {
  await using store = await openStore(ward.home);
  return (await listItems(store, "open", 100)).map(({ question }) => question);
}

beforeEach(() => {
  const userHome = temporaryHome();
  const stateDir = join(userHome, ".openclaw");
  mkdirSync(stateDir);
  const install = { userHome, stateDir, configFile: join(stateDir, "openclaw.json") };
  ward = {
    home: join(userHome, ".clawmend"),
    install,
    settings: configSchema.parse({}).healer,
    env: { HOME: userHome },
  };
  Object.assign(world, {
    fixes: { a: [set("a", "ok")], b: [set("b", "ok")] },
    isDown: false,
    plans: [],
    snapshots: 0,
    whileVerifying: undefined,
    install: () => [],
  });
});

describe("heal", () => {
  test("leaves a healthy install alone, and leaves no report", async () => {
    write({});
    const { mtimeMs } = statSync(ward.install.configFile);
    expect(await run()).toMatchObject({ status: "healthy", repairs: [] });
    expect([statSync(ward.install.configFile).mtimeMs, readdirSync(ward.home)]).toEqual([mtimeMs, ["repairs.lock"]]);
  });

  test("reads a healthy install once", async () => {
    write({});
    vi.mocked(examine).mockClear();
    await run({ symptom: "it is slow" });
    expect(examine).toHaveBeenCalledOnce();
  });

  test.each([
    ["once if only the config was edited", false, 1],
    ["again after any other repair", true, 2],
  ])("looks over OpenClaw's files %s", async (_, isDown, times) => {
    write({ a: "bad" });
    Object.assign(world, { isDown, install: vi.fn(() => []) });
    expect(await run()).toMatchObject({ status: "repaired" });
    expect(world.install).toHaveBeenCalledTimes(times);
  });

  test("repairs every fault, and only then starts the gateway", async () => {
    write({ a: "bad", b: "bad" });
    world.isDown = true;
    const { status, repairs, report } = await run();
    expect(repairs.map(({ fix }) => fix.summary.en)).toEqual(["set a", "set b", "start"]);
    expect([status, text(), existsSync(report)]).toEqual(["repaired", configOf({}), true]);
  });

  test.for([
    ["a fault would stop it", { c: "bad" }, {}, "unrepaired"],
    ["it is told not to", { a: "bad" }, { restart: false }, "repaired"],
  ])("starts nothing if %s", async ([, values, options, status]) => {
    write(values);
    world.isDown = true;
    expect([(await run(options)).status, world.isDown]).toEqual([status, true]);
  });

  test("rolls back a fix that does not help or that throws, and tries the next", async () => {
    write({ a: "bad" });
    world.fixes.a = [set("a", "bad too"), set("a", "throws")];
    const failed = await run();
    expect([statesOf(failed), failed.status, text()]).toEqual([
      ["rolled_back", "rolled_back"],
      "unrepaired",
      configOf({ a: "bad" }),
    ]);
    expect(statsOf(ward.home).stats).toMatchObject({ records: 2, automaticFixes: 0, successRate: 0 });
  });

  test("does not call a repair verified when its probe has failed", async () => {
    write({});
    const fault = {
      case: "install-damaged",
      category: "install",
      subject: "",
      detail: words("x"),
      fixes: [set("a", "new")],
    };
    world.install = () => (text().includes("new") ? Promise.reject(new Error("no")) : [fault]);
    expect([statesOf(await run()), text()]).toEqual([["rolled_back"], configOf({})]);
  });

  test("a dry run, and a heal whose time is up, change nothing", async () => {
    write({ a: "bad" });
    expect((await run({ dryRun: true })).offers).toMatchObject([{ fix: { summary: { en: "set a" } } }]);
    expect(existsSync(ward.home)).toBe(false);
    expect([(await run({ budgetMs: 0 })).status, text()]).toEqual(["unrepaired", configOf({ a: "bad" })]);
  });

  test("a gateway that can start is started even when the time is up", async () => {
    write({});
    world.isDown = true;
    expect([(await run({ budgetMs: 0 })).status, world.isDown]).toEqual(["repaired", false]);
  });

  test("of two at once, the second finds nothing left to do", async () => {
    write({ a: "bad", b: "bad" });
    const results = await Promise.all([run(), run()]);
    expect([results.map(({ status }) => status).sort(), text()]).toEqual([["healthy", "repaired"], configOf({})]);
  });

  test("undoing a repair that was killed while verifying keeps the edits made since", async () => {
    write({ a: "bad" });
    let onDisk = null;
    world.whileVerifying = () => (onDisk ??= text().includes("bad") ? null : readRecords(ward.home)[0]);
    await run();
    saveRecord(ward.home, onDisk);
    write({ e: "edited" });
    await run();
    expect((await undo(ward)).problem).toBeUndefined();
    expect(text()).toBe(configOf({ a: "bad", e: "edited" }));
  });

  test("points to `undo` only when it changed a file", async () => {
    const verdict = async () => healLines(await run(), { language: "en", cases: [] }).join("\n");
    write({ a: "bad" });
    expect(await verdict()).toContain("clawmend undo");
    world.isDown = true;
    expect(await verdict()).toContain("Repaired. No file was changed.");
  });

  test("keeps a snapshot of a config that has only warnings", async () => {
    write({ c: "bad but harmless" });
    expect([(await run()).remaining.length, world.snapshots]).toEqual([1, 1]);
  });

  test("brings back a database that a killed heal had only set aside", async () => {
    write({});
    const database = join(ward.install.stateDir, "agent.sqlite");
    writeFileSync(database, "transcripts");
    createKeeper(ward.home, newRecord(ward, "h", { finding: {}, fix: {}, kind: "assisted" })).setAside(database);
    await run();
    expect(readFileSync(database, "utf8")).toBe("transcripts");
  });
});

describe("what has worked, and what has not", () => {
  test("a fix that has failed goes last, and the watchdog stops trying it", async () => {
    const useless = { summary: words("useless"), actions: [...set("e", "ok").actions, ...set("d", "ok").actions] };
    world.fixes.a = [useless, set("a", "ok")];
    for (const states of [["rolled_back", "kept"], ["kept"]]) {
      write({ a: "bad" });
      expect(statesOf(await run())).toEqual(states);
    }
    write({ a: "bad" });
    world.fixes.a = [useless];
    expect(statesOf(await run({ trigger: "watch" }))).toEqual(["rolled_back"]);
    expect(await run({ trigger: "watch" })).toMatchObject({ repairs: [], offers: [{ item: 1 }] });
  });

  test("the reading that the owner chose is taken unasked the next time, while it is still one", async () => {
    world.fixes.a = [set("a", "one", ASK), set("a", "two", ASK)];
    write({ a: "bad" });
    await answer((await run()).offers[1].item, "approved");
    write({ a: "bad" });
    expect([(await run()).status, text()]).toEqual(["repaired", configOf({ a: "two" })]);
    write({ a: "bad" });
    world.fixes.a = [set("a", "three", ASK)];
    expect((await run()).repairs).toEqual([]);
  });
});

describe("review", () => {
  test("an ambiguous repair is offered once, made when approved, and its rival is withdrawn", async () => {
    write({ a: "bad" });
    world.fixes.a = [set("a", "one", ASK), set("a", "two", ASK)];
    const { offers } = await run();
    await run();
    expect([await openItems(), text()]).toEqual([["repair_offered", "repair_offered"], configOf({ a: "bad" })]);
    expect((await answer(offers[0].item, "approved")).repairs).toMatchObject([{ kind: "assisted", state: "kept" }]);
    expect([await openItems(), text(), await tend(ward)]).toEqual([[], configOf({ a: "one" }), undefined]);
  });

  test("a no is not asked again, and an approval lapses with its fault", async () => {
    write({ a: "bad", b: "bad" });
    world.fixes = { a: [set("a", "one", ASK)], b: [set("b", "one", ASK)] };
    const { offers } = await run();
    await answer(offers[0].item, "rejected");
    await run();
    expect(await openItems()).toHaveLength(1);
    write({ a: "bad", b: "mine" });
    await answer(offers[1].item, "approved");
    expect(text()).toBe(configOf({ a: "bad", b: "mine" }));
  });

  test("a coding agent's plan waits for the owner, may break nothing else, and becomes a case if it works", async () => {
    ward.settings.coding_agent = "qwen";
    write({ c: "bad" });
    const harmful = { ...set("c", "ok", ASK), actions: [...set("c", "ok").actions, ...set("d", "bad").actions] };
    world.plans = [harmful, set("c", "ok", ASK)].map((fix) => ({ fix, explanation: "c was bad" }));
    const cases = loadCases(ward.home).length;
    const first = await run();
    await run({ trigger: "watch" });
    expect([world.plans.length, await openItems()]).toEqual([1, ["repair_plan"]]);
    expect([statesOf(await answer(first.offers[0].item, "approved")), text()]).toEqual([
      ["rolled_back"],
      configOf({ c: "bad" }),
    ]);
    await answer((await run()).offers[0].item, "approved");
    expect([text(), loadCases(ward.home).length]).toEqual([configOf({}), cases + 1]);
    write({ c: "bad" });
    expect((await run()).status).toBe("repaired");
  });
});

describe("undo", () => {
  test("takes back a whole heal, keeps a later edit, and is not fought by the watchdog", async () => {
    write({ a: "bad", b: "bad" });
    await run();
    write({ e: "mine" });
    expect((await undo(ward)).repairs).toHaveLength(2);
    expect(text()).toBe(configOf({ a: "bad", b: "bad", e: "mine" }));
    expect([(await undo(ward)).repairs, (await run({ trigger: "watch" })).repairs]).toEqual([[], []]);
    expect((await run()).status).toBe("repaired");
  });

  test("and a rollback give their reasons in the owner's language", async () => {
    ward.settings.language = "zh";
    write({ a: "bad" });
    world.fixes.a = [set("a", "bad too"), set("a", "ok")];
    const result = await run();
    expect(healLines(result, { language: "zh", cases: [] }).join()).toContain("未能解决问题：");
    expect(readFileSync(result.report, "utf8")).toContain("`未能解决问题：");
    write({ a: "mine" });
    expect((await undo(ward)).problem).toMatch(/未能撤销：.*同一位置/);
    await expect(undo(ward, "nothing")).rejects.toThrow("没有修复 nothing");
  });

  test("waits for a heal that is running", async () => {
    write({ a: "bad" });
    await run();
    const lock = await lockRepairs(ward.home);
    const undoing = undo(ward);
    await sleep(150);
    expect(text()).toBe(configOf({}));
    lock[Symbol.dispose]();
    expect((await undoing).repairs).toHaveLength(1);
  });

  test("refuses where a later edit would be lost", async () => {
    write({ a: "bad" });
    const { repairs } = await run();
    write({ a: "mine" });
    expect([(await undo(ward, repairs[0].id)).problem, text()]).toEqual([
      expect.stringContaining("edited in the same place"),
      configOf({ a: "mine" }),
    ]);
    await expect(undo(ward, "nothing")).rejects.toThrow("no repair nothing");
  });
});
