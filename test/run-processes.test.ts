import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { describe, expect } from "vitest";
import { psTable } from "../dist/system/end-tree.js";
import { linuxProcess } from "../dist/system/processes.js";
import { CHECK, it, until, WRITE } from "./support/run.ts";

const LINGER = "trap '' TERM HUP INT; echo $$ >> pids; exec sleep 30";
/** Plain; in a new session; orphaned; and orphaned in a new session with no variables and none of our pipes. */
const FAMILY = `sh linger & setsid sh linger & (sh linger &); (env -i setsid sh linger >/dev/null 2>&1 &)`;

const pidsIn = (place) => place.read("pids").split("\n").filter(Boolean).map(Number);
const living = (place) => pidsIn(place).filter(linuxProcess);

describe.runIf(process.platform === "linux").concurrent("the processes of clawmend run", () => {
  it("are all ended by a timeout, even if the command then exits 0, and no other is", async ({ place }) => {
    const bystander = spawn("sleep", ["30"]);
    place.touch("linger", LINGER);
    const result = await place.run(`trap 'exit 0' TERM; ${FAMILY}; wait`, ["--timeout", "1s"]);
    expect(result).toMatchObject({ exitCode: 75, stderr: expect.stringContaining("timed out after 1 s") });
    expect([pidsIn(place).length, living(place)]).toEqual([4, []]);
    expect((await place.operation()).endedAt).toBeDefined();
    expect(linuxProcess(bystander.pid)).toBeDefined();
    bystander.kill();
  });

  it.for([
    ["SIGINT", 1],
    ["SIGHUP", 1],
    ["SIGTERM", -1],
  ])("are all ended by %s to %i times our pid", async ([signal, sign], { place }) => {
    place.touch("linger", LINGER);
    const child = place.run(`${FAMILY}; wait`, [], { detached: true });
    await until(() => pidsIn(place).length === 4);
    process.kill(sign * child.pid, signal);
    expect((await child).exitCode).toBe(75);
    expect(living(place)).toEqual([]);
  });

  it("die with our process group", async ({ place }) => {
    const child = place.run(LINGER, [], { detached: true });
    await until(() => pidsIn(place).length === 1);
    process.kill(-child.pid, "SIGKILL");
    await until(() => living(place).length === 0);
    expect(await place.run(LINGER)).toMatchObject({ exitCode: 75, stderr: expect.stringContaining("no result") });
  });

  it("keep a check from proving absence while one outlives us", async ({ place }) => {
    const script = `echo $$ >> pids; while [ ! -e go ] && [ -e pids ]; do sleep 0.05; done; ${WRITE}`;
    const call = () => place.run(script, ["--check", CHECK, "--settle", "0s"]);
    const owner = call();
    await until(() => pidsIn(place).length === 1);
    expect(await call()).toMatchObject({ exitCode: 75, stderr: expect.stringContaining("in flight") });
    process.kill(owner.pid, "SIGKILL");
    expect(await call()).toMatchObject({ exitCode: 75, stderr: expect.stringContaining("may still be running") });
    place.touch("go");
    await until(() => living(place).length === 0);
    expect((await call()).exitCode).toBe(0);
    expect(place.writes()).toEqual(["k"]);
  });

  it("may leave a daemon that holds the pipes", async ({ place }) => {
    const result = await place.run("sleep 30 & echo $! >> pids; echo started");
    const [daemon] = living(place);
    process.kill(daemon);
    expect(result).toMatchObject({ exitCode: 0, stdout: "started" });
  });

  it("finish and are recorded after our reader has gone", async ({ place }) => {
    const child = place.run(`seq 300000; ${WRITE}`, [], { buffer: false });
    await once(child.stdout, "data");
    child.stdout.destroy();
    await until(async () => (await place.operation()).state === "confirmed");
    expect((await child).exitCode).toBe(0);
    expect(place.writes()).toEqual(["k"]);
  });

  it("time out while our reader is stuck", async ({ place }) => {
    const child = place.run("yes", ["--timeout", "300ms"], { buffer: false });
    await once(child.stdout, "readable");
    child.stdout.on("readable", () => {});
    await until(async () => (await place.operation()).state === "unknown");
    child.stdout.destroy();
    expect((await child).exitCode).toBe(75);
  });

  it("pass huge output on in bounded memory, and its replay is said to be cut", async ({ place }) => {
    const script = "head -c 300000000 /dev/zero; grep VmHWM /proc/$PPID/status > peak";
    const child = place.run(script, [], { buffer: false });
    let passed = 0;
    child.stdout.on("data", ({ length }) => {
      passed += length;
    });
    await child;
    expect(passed).toBe(300_000_000);
    expect(Number(/\d+/.exec(place.read("peak")))).toBeLessThan(250_000);
    const { stdout, stderr } = await place.run(script);
    expect([stdout.length, stderr]).toEqual([4 * 1024 * 1024, expect.stringContaining("cut short")]);
  });

  it("are found through ps too", async () => {
    const child = spawn("sleep", ["30"], { env: { PATH: process.env.PATH, PS_TEST_MARK: String(process.pid) } });
    await until(() => readFileSync(`/proc/${child.pid}/environ`, "utf8").includes("PS_TEST_MARK"));
    const table = await psTable("PS_TEST_MARK");
    child.kill();
    const born = expect.stringMatching(/^\d{13}$/);
    expect(table).toContainEqual({ pid: child.pid, parent: process.pid, born, marked: true });
    expect(table).toContainEqual({ pid: process.pid, parent: process.ppid, born, marked: false });
  });
});
