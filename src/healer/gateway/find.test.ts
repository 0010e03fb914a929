import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, cpSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createTcpServer } from "node:net";
import { hostname } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { fakeInstall, listen } from "../../../test/support/fake-install.ts";
import { factsOf } from "../../system/process-facts.ts";
import { addressOf } from "./address.ts";
import { findGateway } from "./find.ts";
import { breakerClearsAt } from "./history.ts";
import { readLog } from "./log.ts";
import { isUpdating } from "./updating.ts";

describe.runIf(process.platform === "linux")("with a stand-in for the gateway", () => {
  test("it is followed through its states, also with a config that does not parse", async () => {
    const { ward, find, start, behave, write, port } = await fakeInstall();
    expect(await find()).toEqual({ state: "not_running", how: "unknown", port });
    const child = await start();
    write(ward.install.configFile, "");
    const ours = { port, process: { pid: child.pid } };
    expect(await find()).toMatchObject({ state: "ready", ...ours });
    for (const [status, state] of Object.entries({
      starting: "starting",
      draining: "stopping",
      started: "not_ready",
    })) {
      behave({ readyz: { ready: false, failing: ["telegram"] }, startupz: { status } });
      expect(await find()).toMatchObject({ state, ...ours });
    }
    child.kill("SIGSTOP");
    expect(await find(100)).toMatchObject({ state: "silent", isSuspended: true, ...ours });
    child.kill("SIGKILL");
    await once(child, "exit");
    expect(await find()).toEqual({ state: "not_running", how: "crashed", port });
  });

  test.each(["gateway ready", "gateway startup outcomes: none"])(
    "silence is a start until the log says %s",
    async (line) => {
      const { find, start, behave, log } = await fakeInstall();
      behave({ bootMs: 60_000 });
      await start({}, true);
      expect((await find(100)).state).toBe("starting");
      log("gateway", line);
      expect((await find(100)).state).toBe("silent");
      log("gateway", "received SIGTERM; shutting down");
      expect((await find(100)).state).toBe("stopping");
    },
  );

  test("time in which we were busy ourselves is not its silence", async () => {
    const { find, start } = await fakeInstall();
    await start();
    const found = find(1000);
    setImmediate(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1050));
    expect((await found).state).toBe("ready");
  });

  test("a lock proves nothing if its pid was reused, or it was copied from another install", async () => {
    const [original, copy] = [await fakeInstall(), await fakeInstall()];
    await original.start();
    cpSync(join(original.stateDir, "tmp"), join(copy.stateDir, "tmp"), { recursive: true });
    expect(await copy.find()).toMatchObject({ state: "not_running", how: "unknown" });
    const lock = JSON.parse(readFileSync(original.lockFile, "utf8"));
    for (const lie of [{ startTime: lock.startTime + 1 }, { startTime: undefined }, { createdAt: new Date(0) }]) {
      original.write(original.lockFile, { ...lock, ...lie });
      expect(await original.find()).not.toHaveProperty("process");
    }
  });

  test.each([
    ["answers 200", () => createServer((_, response) => response.end('{"ok":true}'))],
    ["never ends its answer", () => createServer((_, response) => response.write("x".repeat(100_000)))],
    ["speaks no HTTP", () => createTcpServer((socket) => socket.on("error", () => {}).end("SSH-2.0\r\n"))],
    ["says nothing", () => createTcpServer((socket) => socket.on("error", () => {}).resume())],
  ])("a server that %s is named as the port's owner", async (_, create) => {
    const { find, port } = await fakeInstall();
    await listen(create(), port);
    expect(await find(200)).toEqual({
      state: "port_taken",
      port,
      owner: { pid: process.pid, name: expect.any(String) },
    });
  });

  test.each([
    ["is frozen", "socket.resume()", "silent"],
    ["is starting", "socket.destroy()", "silent"],
    ["is another program", "socket.resume().end('SSH-2.0')", "port_taken"],
  ])("behind Docker's proxy, what %s", async (_, behaviour, state) => {
    const { find, port } = await fakeInstall();
    const script = `process.title = "docker-proxy";
      net.createServer((socket) => ${behaviour}.on("error", () => {})).listen(${port}, "127.0.0.1", () => console.log())`;
    const proxy = spawn(process.execPath, ["-e", script]);
    onTestFinished(() => void proxy.kill());
    await once(proxy.stdout, "data");
    expect(await find(state === "silent" ? 300 : 5000)).toEqual({
      state,
      port,
      owner: state === "silent" ? undefined : expect.anything(),
    });
  });

  test("npm's swap of this package is an update", async () => {
    const { ward, write } = await fakeInstall();
    const { HOME } = ward.env;
    write(join(HOME, "lib/node_modules/openclaw/package.json"), { name: "openclaw", version: "1.0.0" });
    symlinkSync(write(join(HOME, "lib/node_modules/openclaw/openclaw.mjs"), ""), join(HOME, "openclaw"));
    ward.env.PATH = HOME;
    expect(await isUpdating(ward)).toBe(false);
    write(join(HOME, "lib/node_modules/.openclaw-Ab3dE6gh/package.json"), {});
    expect(await isUpdating(ward)).toBe(true);
  });

  test("a log that is a named pipe holds nothing up", async () => {
    const { ward, patient } = await fakeInstall({ logging: { file: "~/pipe" } });
    execFileSync("mkfifo", [join(ward.env.HOME, "pipe")]);
    expect(readLog(patient(), 0)).toEqual([]);
  });

  test("an update counts only while its process lives, and a doctor only in this user's home", async () => {
    const [{ ward, record }, other] = [await fakeInstall(), await fakeInstall()];
    const { stamp } = await factsOf(process.pid);
    const run = (startIdentity) => ({
      status: "running",
      origin_json: JSON.stringify({ driver: { host: hostname(), pid: process.pid, startIdentity } }),
    });
    record("update_runs", run(String(stamp + 1)));
    const script = 'process.title = "openclaw-doctor"; setInterval(() => {}, 1000)';
    const doctor = spawn(process.execPath, ["-e", script], { env: other.ward.env });
    onTestFinished(() => void doctor.kill());
    await vi.waitUntil(() => isUpdating(other.ward), 10_000);
    expect(await isUpdating(ward)).toBe(false);
    record("update_runs", run(String(stamp)));
    expect(await isUpdating(ward)).toBe(true);
  });
});

test.each([
  ["clean_stop", "stop (SIGTERM)", 0, "stopped"],
  ["forced_stop", "gateway.stop_close_failed", 0, "stopped"],
  ["forced_stop", "gateway.restart_close_failed", 0, "crashed"],
  ["startup_failed", "boom", 0, "crashed"],
  ["planned_restart", "restart (SIGUSR2)", 0, "restarting"],
  ["planned_restart", "restart (SIGUSR2)", 600_000, "crashed"],
])("a boot that ended as %s (%s) %i ms ago leaves it %s", async (outcome, reason, agoMs, how) => {
  const { find, record } = await fakeInstall();
  record("gateway_boot_lifecycle", { started_at_ms: 1, completed_at_ms: Date.now() - agoMs, outcome, reason });
  expect(await find()).toMatchObject({ state: "not_running", how });
});

test.runIf(process.platform === "linux").each([
  [`ActiveState=active MainPID=${process.pid}`, { state: "starting" }],
  ["ActiveState=active MainPID=4194305", { how: "restarting" }],
  ["ActiveState=failed", { how: "crashed" }],
  ["ActiveState=inactive", { how: "stopped" }],
])("before it has a lock, a unit with %s is %o", async (properties, state) => {
  const { ward, find, write } = await fakeInstall();
  write(join(ward.env.HOME, ".config/systemd/user/openclaw-gateway.service"), "[Service]");
  chmodSync(write(join(ward.env.HOME, "systemctl"), `#!/bin/sh\nprintf '%s\\n' ${properties}`), 0o700);
  ward.env.PATH = ward.env.HOME;
  expect(await find()).toMatchObject(state);
});

test.runIf(process.platform === "linux").each([
  [1000, "stopped"],
  [-1000, "crashed"],
])("a clean stop %i ms after its unit failed leaves it %s", async (afterMs, how) => {
  const { ward, find, write, record } = await fakeInstall();
  const properties = `ActiveState=failed ExecMainExitTimestampMonotonic=${process.hrtime.bigint() / 1000n}`;
  record("gateway_boot_lifecycle", { started_at_ms: 1, completed_at_ms: Date.now() + afterMs, outcome: "clean_stop" });
  write(join(ward.env.HOME, ".config/systemd/user/openclaw-gateway.service"), "[Service]");
  chmodSync(write(join(ward.env.HOME, "systemctl"), `#!/bin/sh\nprintf '%s\\n' ${properties}`), 0o700);
  ward.env.PATH = ward.env.HOME;
  expect(await find()).toMatchObject({ how });
});

test("no gateway is looked for in remote mode", async () => {
  const { ward, configure, port } = await fakeInstall();
  configure({ gateway: { mode: "remote", port } });
  expect(await findGateway(ward)).toEqual({ state: "remote" });
});

const service = (command, environment = {}) => ({ command, environment });
test.each([
  ["{}", {}, undefined, 18_789, "config"],
  ["{ gateway: { port: 4001 } }", { OPENCLAW_GATEWAY_PORT: "[::1]:4002" }, undefined, 4002, "variable"],
  ["{ gateway: { port: 4001 } }", { OPENCLAW_GATEWAY_PORT: "none" }, undefined, 4001, "config"],
  ["{ env: { OPENCLAW_GATEWAY_PORT: '4003' } }", {}, undefined, 4003, "variable"],
  ["{ gateway: { port: 4001 } }", {}, service(["gateway", "--port", "4004"]), 4004, "service"],
  ["{ gateway: { port: 4001 } }", { OPENCLAW_GATEWAY_PORT: "4002" }, service([]), 4001, "config"],
  ['{ browser: { port: 1 } "gateway": {\n// port: 2\n“port”：4005 ', {}, undefined, 4005, "config"],
])("the port of %s with %o and %o is %i", async (text, env, itsService, port, from) => {
  const { ward, write } = await fakeInstall();
  write(ward.install.configFile, text);
  expect(addressOf({ ...ward, env: { ...ward.env, ...env } }, itsService)).toMatchObject({ port, from });
});

test("the breaker counts killed boots from their start, and failed ones from their end", () => {
  const killed = (startedAt) => ({ startedAt, endedAt: null });
  const ended = (outcome, startupReason) => ({ startedAt: 1, endedAt: 20, outcome, startupReason });
  const spared = [ended("clean_stop"), ended("startup_failed", "gateway.maintenance_required")];
  expect(breakerClearsAt([killed(40), killed(30), ...spared])).toBe(-Infinity);
  expect(breakerClearsAt([killed(40), killed(30), killed(10), ended("startup_failed")])).toBe(300_020);
});
