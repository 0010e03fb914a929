import { once } from "node:events";
import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { fakeInstall, listen } from "../../../test/support/fake-install.ts";
import { environmentOf } from "../../system/process-facts.ts";
import { identify } from "../../system/processes.ts";
import { causeIn } from "./cause.ts";
import { endGateway } from "./end.ts";
import { lastLaunch, outputFile } from "./launch.ts";
import { probeGateway } from "./probe.ts";
import { restartGateway } from "./restart.ts";
import { variablesOf } from "./witness.ts";

const PACE = { pollMs: 20, frozenMs: 300, suspendedMs: 50, workingMs: 60_000, graceMs: 300, appearMs: 300 };
const restart = ({ patient }, evenIfAnswering = false, pace = {}) =>
  restartGateway(patient(), evenIfAnswering, { ...PACE, ...pace });

describe.runIf(process.platform === "linux")("with a stand-in for the gateway", () => {
  test("a slow start is awaited, with no repair agent, no sign of a manager, and a bounded output", async () => {
    const install = await fakeInstall();
    install.ward.env.INVOCATION_ID = "the watchdog's";
    install.behave({ loadMs: 500, bootMs: 500, prints: `${"old\n".repeat(600_000)}last` });
    await restart(install);
    const { state, process } = await install.find();
    expect([state, environmentOf(process.pid).CODEX_THREAD_ID]).toEqual(["ready", "clawmend"]);
    expect(environmentOf(process.pid)).not.toHaveProperty("INVOCATION_ID");
    await vi.waitUntil(() => statSync(outputFile(install.ward)).size < 300_000, 10_000);
    expect(readFileSync(outputFile(install.ward), "utf8")).toMatch(/last\n$/);
    globalThis.process.kill(process.pid);
    await vi.waitUntil(async () => (await install.find()).how === "stopped", 10_000);
  });

  test("a start that exits throws its cause, without the user's secrets", async () => {
    const install = await fakeInstall();
    install.ward.env.ACME_API_KEY = "hunter2-hunter2-hunter2";
    install.behave({ fails: "Gateway failed to start: bad hunter2-hunter2-hunter2" });
    await expect(restart(install)).rejects.toThrow(/did not start: Gateway failed to start: bad (?!hunter2)/);
    expect(await install.find()).toMatchObject({ how: "crashed" });
  });

  test("one that is starting, busy or well is left alone", async () => {
    const install = await fakeInstall();
    install.behave({ bootMs: 700 });
    const { pid } = await install.start({}, true);
    await restart(install, true);
    await fetch(`http://127.0.0.1:${install.port}/block/300`);
    await restart(install, false, { frozenMs: 10_000 });
    expect([(await install.find()).process.pid, lastLaunch(install.ward)]).toEqual([pid, undefined]);
  });

  test.each([
    ["read/1200", 60_000, true],
    ["read/60000", 500, false],
    ["spin/60000", 60_000, false],
  ])("a silent one at %s, with %i ms for work, is spared: %s", async (work, workingMs, isSpared) => {
    const install = await fakeInstall();
    const { pid } = await install.start();
    await fetch(`http://127.0.0.1:${install.port}/${work}`);
    await restart(install, false, { workingMs, graceMs: 100 });
    expect((await install.find()).process.pid === pid).toBe(isSpared);
  });

  test.each([
    ["suspended", (child) => child.kill("SIGSTOP"), true],
    ["frozen", (_, port) => fetch(`http://127.0.0.1:${port}/block/60000`), false],
  ])("a %s one is replaced by one with its variables", async (_, harm, isClean) => {
    const install = await fakeInstall();
    const child = await install.start({ ONLY_IN_ITS_SHELL: "é" });
    await harm(child, install.port);
    await restart(install, false, isClean ? { frozenMs: 300, graceMs: 10_000 } : {});
    const { pid } = (await install.find()).process;
    expect([pid === child.pid, environmentOf(pid).ONLY_IN_ITS_SHELL]).toEqual([false, "é"]);
    expect(existsSync(join(install.stateDir, "stopped-cleanly"))).toBe(isClean);
  });

  test("one that is not provably ours is never signalled", async () => {
    const install = await fakeInstall();
    const child = await install.start();
    install.write(install.lockFile, { ...JSON.parse(readFileSync(install.lockFile, "utf8")), startTime: 1 });
    await expect(restart(install, true)).rejects.toThrow(/not provably/);
    await fetch(`http://127.0.0.1:${install.port}/block/60000`);
    await expect(restart(install)).rejects.toThrow(`is held by node (pid ${child.pid})`);
    child.kill("SIGKILL");
    expect(await once(child, "exit")).toEqual([null, "SIGKILL"]);
  });

  test("the proof is made afresh before each signal", async () => {
    const install = await fakeInstall();
    const child = await install.start();
    await fetch(`http://127.0.0.1:${install.port}/block/60000`);
    await endGateway(install.ward, identify(child.pid), 0, async () => {
      rmSync(install.lockFile);
      setTimeout(() => child.kill("SIGALRM"), 300);
      return false;
    });
    await vi.waitUntil(() => child.signalCode);
    expect(child.signalCode).toBe("SIGALRM");
  });

  test("a start waits until it would not trip the breaker, where there are channels to lose", async () => {
    const [bare, chatty] = [await fakeInstall(), await fakeInstall({ channels: { telegram: {} } })];
    const killed = (at) => Array(3).fill({ started_at_ms: at });
    bare.record("gateway_boot_lifecycle", ...killed(Date.now()));
    await restart(bare);
    const clearsAt = Date.now() + 600;
    chatty.record("gateway_boot_lifecycle", ...killed(clearsAt - 300_000));
    await restart(chatty);
    expect(lastLaunch(chatty.ward).at).toBeGreaterThanOrEqual(clearsAt);
  });

  test("a stop on purpose during that wait stands", async () => {
    const install = await fakeInstall({ channels: { telegram: {} } });
    install.record("gateway_boot_lifecycle", ...Array(3).fill({ started_at_ms: Date.now() }));
    const stop = { started_at_ms: Date.now() + 1, completed_at_ms: Date.now(), outcome: "clean_stop" };
    setTimeout(() => install.record("gateway_boot_lifecycle", stop), 500);
    await expect(restart(install)).rejects.toThrow(/stopped on purpose meanwhile/);
  });

  test("a stop since a watchdog decided to heal stands, and is no fault", async () => {
    const install = await fakeInstall();
    install.record("gateway_boot_lifecycle", { started_at_ms: 1, completed_at_ms: 2, outcome: "clean_stop" });
    const patient = { ...install.patient(), keepsStop: true };
    expect(await probeGateway(patient)).toMatchObject([{ case: "gateway-down", isWarning: true, fixes: [] }]);
    await expect(restartGateway(patient, false, PACE)).rejects.toThrow(/stopped on purpose/);
  });

  async function crash(env) {
    const install = await fakeInstall();
    const child = await install.start(env);
    const variables = variablesOf(child.pid);
    child.kill("SIGKILL");
    await once(child, "exit");
    return { ...install, patient: () => ({ ...install.patient(), variables }) };
  }

  test("a crashed one is replaced by one with its variables, whatever marks its terminal had", async () => {
    const install = await crash({ ONLY_IN_ITS_SHELL: "é", SYSTEMD_EXEC_PID: "1", pm_id: "0" });
    await restart(install);
    expect(environmentOf((await install.find()).process.pid).ONLY_IN_ITS_SHELL).toBe("é");
  });

  test("one that crashed under another unit, or out of sight, is left to its supervisor", async () => {
    const install = await crash({ SYSTEMD_EXEC_PID: String(process.pid) });
    await expect(restart(install)).rejects.toThrow(/external supervisor/);
    const contained = { ...install.patient(), variables: variablesOf(undefined) };
    await expect(restartGateway(contained, false, PACE)).rejects.toThrow(/external supervisor/);
    expect(lastLaunch(install.ward)).toBeUndefined();
  });

  test("nothing is started on a taken port, or in the place of an external supervisor", async () => {
    const install = await fakeInstall();
    install.ward.env.OPENCLAW_SUPERVISOR_MODE = "external";
    await expect(restart(install)).rejects.toThrow(/external supervisor/);
    await listen(
      createServer((_, response) => response.end()),
      install.port,
    );
    await expect(restart(install)).rejects.toThrow(/is held by/);
    expect(lastLaunch(install.ward)).toBeUndefined();
  });
});

test.each([
  [
    "2027-01-04T11:16:58.187+00:00 [gateway] resolving authentication…\n\u001b[31mNo password.\u001b[39m\n",
    "No password.",
  ],
  [
    "Gateway failed to start: old\n[gateway] starting...\n[a] invalid but harmless\nGateway failed to start: new\n  at x (y)",
    "Gateway failed to start: new",
  ],
  [
    "node:internal/modules\n  throw e;\nError [ERR_MODULE_NOT_FOUND]: gone\n  at x\nNode.js v24.16.0",
    "Error [ERR_MODULE_NOT_FOUND]: gone",
  ],
  [
    "Started openclaw-gateway.service - OpenClaw Gateway.\nNo.\nopenclaw-gateway.service: Failed with result 'exit-code'.",
    "No.",
  ],
])("the cause in %j is %j", (output, cause) => expect(causeIn(output)).toBe(cause));
