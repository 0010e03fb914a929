import { appendFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { fakeInstall, listen } from "../../../test/support/fake-install.ts";
import { hasSignOfLife, leaveSignOfLife } from "../../openclaw/status/sign-of-life.ts";
import { isGatewayRunning } from "../storage/running.ts";
import { probeGateway } from "./probe.ts";

/** A warning is in brackets. A fix that may run unasked adds "!", and one that waits for the owner "?". */
async function seen({ patient }, extra = {}) {
  return (await probeGateway({ ...patient(), ...extra })).map(({ case: id, subject, isWarning, fixes: [fix] }) =>
    isWarning ? `(${id})` : `${id} ${subject.replace(/.*\//, "")}${fix ? (fix.needsOwner ? "?" : "!") : ""}`,
  );
}

const DOWN = "gateway-down gateway!";
const STOPPED = { started_at_ms: Date.now() - 60_000, completed_at_ms: Date.now(), outcome: "clean_stop" };

/** A stopped install whose last boot logged that a plugin threw. */
async function withThrowingPlugin(folder = ".openclaw/extensions/boom", error = "Error: boom") {
  const install = await fakeInstall();
  const source = install.write(join(install.ward.env.HOME, folder, "index.js"), "throw 1");
  install.record("gateway_boot_lifecycle", STOPPED);
  install.log("plugins", `[plugins] boom failed during load from ${source}: ${error}`, Date.now() + 1);
  return { ...install, source };
}

test.each([
  ["it is disabled", (it) => it.configure({ plugins: { entries: { boom: { enabled: false } } } })],
  ["it is denied", (it) => it.configure({ plugins: { deny: ["boom"] } })],
  ["its file changes", (it) => sleep(20).then(() => appendFileSync(it.source, ";"))],
  ["a file beside it changes", (it) => sleep(20).then(() => it.write(join(it.source, "../lib.js"), ""))],
  [
    "it is reloaded",
    (it) => it.log("gateway/reload", "config change detected; evaluating reload (plugins.entries.boom.config.key)"),
  ],
  ["it loads", (it) => it.log("gateway", "http server listening (2 plugins: boom, xai; 10.8s)")],
  [
    "a later boot says nothing",
    (it) => it.record("gateway_boot_lifecycle", { ...STOPPED, started_at_ms: Date.now() + 9 }),
  ],
])("a plugin that threw is reported until %s", async (_, mend) => {
  const install = await withThrowingPlugin();
  expect(await seen(install)).toEqual(["plugin-failed boom!", DOWN]);
  await mend(install);
  expect(await seen(install)).toEqual([DOWN]);
});

test.each([
  ["package/dist/extensions/boom", undefined, ["plugin-failed boom?", DOWN]],
  [undefined, "Error: ENOSPC: no space left", ["plugin-failed boom?", DOWN]],
  ["another-install/boom", undefined, [DOWN]],
])("a plugin in %s that threw %s is not disabled unasked", async (folder, error, findings) => {
  expect(await seen(await withThrowingPlugin(folder, error))).toEqual(findings);
});

test("what a model printed into the log is no evidence", async () => {
  const { log, source, ...install } = await withThrowingPlugin();
  log("", `[plugins] guard failed during load from ${source}: Error`, Date.now() + 1);
  expect(await seen(install)).toEqual(["plugin-failed boom!", DOWN]);
});

test("the last start's failure is told until the config changes", async () => {
  const install = await fakeInstall();
  const failed = { started_at_ms: 1, completed_at_ms: Date.now() - 1000, outcome: "startup_failed", reason: "no key" };
  install.record("gateway_boot_lifecycle", failed);
  expect((await probeGateway(install.patient()))[1].detail.en).toBe("Its last start failed: no key");
  install.configure({});
  expect(await seen(install)).toEqual([DOWN]);
});

describe("a stranger on the gateway's port", () => {
  async function displaced() {
    const install = await fakeInstall();
    await listen(
      createServer((_, response) => response.end()),
      install.port,
    );
    // "!" if the gateway is moved unasked, "?" if that is offered.
    const move = async (extra) => (await seen(install, extra)).join().replace(`gateway-port-taken ${install.port}`, "");
    return { ...install, move };
  }

  test("moves it, where the config is what chooses the port", async () => {
    const { move, configure, ward, port } = await displaced();
    configure({
      channels: { telegram: { botToken: `1${port}:a` }, slack: { mode: "socket" } },
      hooks: { enabled: false },
    });
    expect(await move()).toBe("!");
    ward.env.OPENCLAW_GATEWAY_PORT = String(port);
    expect(await move()).toBe("");
  });

  test("only offers that if a setting or a variable may lead a caller to the old port", async () => {
    const { move, configure, ward, port } = await displaced();
    const gateway = (more) => ({ gateway: { mode: "local", port, ...more } });
    for (const more of [
      gateway({ bind: "lan" }),
      gateway({ tailscale: { mode: "serve" } }),
      gateway({ trustedProxies: ["127.0.0.1"] }),
      gateway({ controlUi: { allowedOrigins: ["https://claw.example"] } }),
      gateway({ http: { endpoints: { chatCompletions: { enabled: true } } } }),
      { hooks: { enabled: true } },
      { channels: { line: { channelSecret: "s" } } },
      { channels: { slack: { mode: "http" } } },
      { channels: { feishu: { connectionMode: "webhook" } } },
      { channels: { telegram: { webhookUrl: "https://claw.example" } } },
      { mcp: { servers: { a: { args: [`ws://localhost:${port}/`] } } } },
    ]) {
      configure(more);
      expect([more, await move()]).toEqual([more, "?"]);
    }
    configure({});
    ward.env.CLAW_URL = `http://127.0.0.1:${port}`;
    expect(await move()).toBe("?");
  });

  test("only offers it for a paired app, and to a watchdog that finds the gateway stopped on purpose", async () => {
    const { move, record } = await displaced();
    record("device_pairing_paired", { client_id: "cli" });
    record("gateway_boot_lifecycle", STOPPED);
    expect([await move(), await move({ keepsStop: true })]).toEqual(["!", "?"]);
    record("gateway_boot_lifecycle", { ...STOPPED, started_at_ms: Date.now(), outcome: "startup_failed" });
    expect(await move({ keepsStop: true })).toBe("!");
    record("device_pairing_paired", { client_id: "openclaw-macos" });
    expect(await move()).toBe("?");
  });
});

test("the relay is at fault if it lacks a route, another server has its port, or it cannot be started", async () => {
  const install = await fakeInstall();
  let health = { service: "clawmend", routes: ["a"] };
  const server = createServer((_, response) => response.end(JSON.stringify(health)));
  const port = await listen(server);
  const localService = { command: process.execPath, healthUrl: `http://127.0.0.1:${port}/_clawmend/health` };
  const route = () =>
    install.configure({ models: { providers: { a: { baseUrl: `http://127.0.0.1:${port}/r/a/v1`, localService } } } });
  const broken = [DOWN, `clawmend-relay-down ${port}`];
  route();
  expect(await seen(install)).toEqual([DOWN]);
  for (health of [{ service: "clawmend", routes: [] }, {}]) expect(await seen(install)).toEqual(broken);
  server.close();
  expect(await seen(install)).toEqual([DOWN]);
  localService.args = [join(install.stateDir, "gone.js")];
  route();
  expect(await seen(install)).toEqual(broken);
});

test("the plugin's sign of life lasts as long as its service", async () => {
  const { home } = (await fakeInstall()).ward;
  const stop = new AbortController();
  leaveSignOfLife(home, stop.signal);
  expect([-1000, 1000].map((ms) => hasSignOfLife(home, process.pid, Date.now() + ms))).toEqual([true, false]);
  stop.abort();
  expect(hasSignOfLife(home, process.pid, 0)).toBe(false);
});

describe.runIf(process.platform === "linux")("with a stand-in for the gateway", () => {
  test("a busy one is at most a warning, and a suspended one a fault", async () => {
    const install = await fakeInstall();
    const child = await install.start();
    await fetch(`http://127.0.0.1:${install.port}/block/1500`);
    expect(await seen(install, { isHurried: true })).toEqual(["(gateway-frozen)"]);
    expect(await seen(install)).toEqual([]);
    child.kill("SIGSTOP");
    expect(await seen(install, { isHurried: true })).toEqual(["gateway-frozen gateway!"]);
  });

  test("one on our port is a fault only if another install's lock names it", async () => {
    const [install, other] = [await fakeInstall(), await fakeInstall()];
    other.behave({ port: install.port, title: "openclaw-gateway" });
    await other.start();
    const verdict = async () => [await seen(install), await isGatewayRunning(install.ward)];
    expect(await verdict()).toEqual([[`gateway-port-taken ${install.port}?`], false]);
    rmSync(other.lockFile);
    expect(await verdict()).toEqual([["(gateway-port-taken)"], true]);
    await fetch(`http://127.0.0.1:${install.port}/block/60000`);
    expect(await isGatewayRunning(install.ward)).toBe(true);
  });

  test("one that answers can still be useless", async () => {
    const install = await fakeInstall({ channels: { telegram: {}, slack: { enabled: false } } });
    const { behave, log, configure, record } = install;
    await install.start();
    behave({ readyz: { suppressed: ["discord", "slack"] } });
    expect(await seen(install)).toEqual([]);
    behave({ readyz: { suppressed: ["telegram"] } });
    expect(await seen(install)).toEqual(["gateway-channels-suppressed channels!"]);
    behave({ readyz: { ready: false, failing: ["telegram", "slack", "state-database"] } });
    expect(await seen(install)).toEqual(["channel-failing telegram?", "gateway-not-ready state-database?"]);

    behave({});
    for (const count of [1, 2, 3]) {
      expect([count, await seen(install)]).toEqual([count, []]);
      log("channels/telegram", "[default] channel exited: ETIMEDOUT");
      log("process/supervisor", "spawn failed: runId=1 reason=Error: spawn EMFILE");
      record("task_runs", { runtime: "subagent", agent_id: "a", status: "failed", error: "x", ended_at: Date.now() });
    }
    log("gateway/reload", "config reload skipped (invalid config): a: Invalid input");
    expect(await seen(install)).toEqual([
      "config-edit-rejected openclaw.json",
      "(channel-failing)",
      "agent-spawn-failed programs!",
      "(agent-spawn-failed)",
    ]);
    configure({}, -5);
    expect(await seen(install)).toEqual([]);
  });

  test("a plugin's reload is a fault only once OpenClaw has given up on it", async () => {
    const install = await fakeInstall({ channels: { telegram: {} } });
    await install.start();
    for (const [phase, expected] of [
      ["reloading", "(gateway-not-ready)"],
      ["recovering", "(gateway-not-ready)"],
      ["failed", "gateway-not-ready plugin-reload failed (telegram)?"],
    ]) {
      const pluginReload = { phase, pluginIds: ["telegram"] };
      install.behave({ readyz: { ready: false, failing: ["plugin-reload"], pluginReload } });
      expect([phase, await seen(install)]).toEqual([phase, [expected]]);
    }
  });

  test("clawmend's plugin counts as loaded by its sign of life, and is never disabled", async () => {
    const install = await fakeInstall({ plugins: { entries: { clawmend: { enabled: true } } } });
    const source = install.write(join(install.stateDir, "extensions/clawmend/index.js"), "");
    const { pid } = await install.start();
    expect(await seen(install)).toEqual(["clawmend-plugin-not-loaded clawmend"]);
    install.configure({});
    expect(await seen(install)).toEqual([]);
    install.log("plugins", `[plugins] clawmend failed during load from ${source}: Error: boom`);
    expect(await seen(install)).toEqual(["clawmend-plugin-not-loaded clawmend"]);
    await sleep(20).then(() => appendFileSync(source, ";"));
    expect(await seen(install)).toEqual(["clawmend-plugin-not-loaded clawmend!"]);
    install.write(join(install.ward.home, "plugin-alive", String(pid)), "");
    expect(await seen(install)).toEqual([]);
  });
});
