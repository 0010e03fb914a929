import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { sql } from "kysely";
import { describe, expect } from "vitest";
import { saveJobRun } from "../dist/effects/occurrence.js";
import { prune } from "../dist/effects/prune.js";
import { reconcile } from "../dist/effects/reconcile.js";
import { fromResult, toResult } from "../dist/effects/run/capture.js";
import { summaryOf } from "../dist/effects/run/summary.js";
import { decideItem } from "../dist/review/queue.js";
import { loadHostKey } from "../src/config/host-key.ts";
import { ofHost } from "../src/store/hosts.ts";
import { MAIN } from "./support/cli.ts";
import { fillDisk, ON_POSTGRES } from "./support/postgres.ts";
import { CHECK, it, until, WRITE } from "./support/run.ts";

const onPosix = describe.skipIf(process.platform === "win32").concurrent;
const FAILS_ONCE = `[ -e tried ] || { touch tried; exit 1; }; ${WRITE}`;

const storedBytes = ({ home }) =>
  readdirSync(home)
    .filter((name) => name.startsWith("clawmend.sqlite"))
    .map((name) => readFileSync(join(home, name), "latin1"))
    .join();
const own = ({ home }, occurrence) => ofHost(occurrence, ON_POSTGRES ? loadHostKey(home).hostId : null);
const failUpdates = ({ store }) => fillDisk(store, "update on operations");

onPosix("clawmend run", () => {
  it("runs once, takes stdin, lets /dev/stdout be opened, and replays binary output byte for byte", async ({
    place,
  }) => {
    const input = randomBytes(100_000);
    const call = () =>
      place.run(`${WRITE}; cat > /dev/stdout; echo 警告 > /dev/stderr`, [], {
        input,
        encoding: "hex",
        stripFinalNewline: false,
      });
    const [first, second] = [await call(), await call()];
    expect([first.exitCode, second.exitCode]).toEqual([0, 0]);
    expect(first.stdout === input.toString("hex") && second.stdout === first.stdout).toBe(true);
    expect(String(Buffer.from(first.stderr, "hex"))).toBe("警告\n");
    expect(String(Buffer.from(second.stderr, "hex"))).toMatch(/^警告\nclawmend: Already done/);
    expect(place.writes()).toEqual(["k"]);
  });

  it("refuses another command under the key, also once its output is pruned", async ({ place }) => {
    await place.run(`${WRITE}; echo out`);
    await place.inLedger((ledger) => prune(ledger, -1000));
    const [same, other] = await Promise.all([place.run(`${WRITE}; echo out`), place.run(WRITE)]);
    expect(same).toMatchObject({ exitCode: 0, stdout: "", stderr: expect.stringContaining("pruned") });
    expect(other).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("another command") });
    expect(place.writes()).toEqual(["k"]);
  });

  it("lets one of several racing commands have a new key", async ({ place }) => {
    const results = await Promise.all([1, 2, 3].map((n) => place.run(`${WRITE} # ${n}`)));
    expect(results.map(({ exitCode }) => exitCode).sort()).toEqual([0, 2, 2]);
    expect(place.writes()).toEqual(["k"]);
  });

  it("holds a failed command for review, where an approval allows one try and a rejection none", async ({ place }) => {
    const call = () => place.run(`${WRITE}; exit 7`);
    const decide = (id, verdict) => place.inLedger(({ store }) => decideItem(store, id, verdict, "owner"));
    expect(await call()).toMatchObject({ exitCode: 75, stderr: expect.stringMatching(/exited with 7.*item 1/s) });
    expect(await call()).toMatchObject({ exitCode: 75, stderr: expect.stringContaining("Nothing was run") });
    await decide(1, "approved");
    expect((await call()).exitCode).toBe(75);
    await decide(2, "rejected");
    expect(await call()).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("abandoned") });
    expect(place.writes()).toHaveLength(2);
  });

  it("may try again a command that could not be started", async ({ place }) => {
    const call = () => place.cli(["run", "--key", "k", "--", "./tool"]);
    expect((await call()).exitCode).toBe(127);
    place.touch("tool");
    expect((await call()).exitCode).toBe(126);
    expect(await place.operation()).toMatchObject({ state: "confirmed_absent", attempts: 2 });
  });

  it.for([[["--timeout", "30"]], [["--settle", "soon"]], [["--job", "a"]], [["--key"]], [["--check", "--json"]]])(
    "exits 2 for %j",
    async ([flags], { place }) => {
      expect((await place.run(WRITE, flags)).exitCode).toBe(2);
      expect(place.writes()).toEqual([]);
    },
  );

  it("leaves the command its own options, also with no `--`", async ({ place }) => {
    const { stdout } = await place.cli(["run", "--key", "k", "echo", "a", "--version", "--timeout", "1s"]);
    expect(stdout).toBe("a --version --timeout 1s");
  });

  it.runIf(process.platform === "linux").for([
    [`--key "$(printf '\\267\\242')" -- true`, 2, "not UTF-8"],
    ["--key k -- echo hi > /dev/full", 0, "Not all of the output"],
  ])("speaks up for %s", async ([line, exitCode, words], { place }) => {
    const options = { env: { CLAWMEND_HOME: place.home }, reject: false };
    const result = await execa("sh", ["-c", `"$@" run ${line}`, "sh", process.execPath, MAIN], options);
    expect(result).toMatchObject({ exitCode, stderr: expect.stringContaining(words) });
  });

  it("exits 2 with no command", async ({ place }) => {
    expect((await place.cli(["run", "--key", "k", "--"])).exitCode).toBe(2);
  });

  it.skipIf(ON_POSTGRES)("runs nothing if the ledger cannot be written", async ({ place }) => {
    place.touch("clawmend.sqlite", "not a database".repeat(100));
    expect(await place.run(WRITE)).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("ledger cannot") });
    expect(place.writes()).toEqual([]);
  });

  it("keeps trying to record a success", async ({ place }) => {
    const mend = await place.inLedger(failUpdates);
    const child = place.run(WRITE);
    await new Promise((resolve) => child.stderr.once("data", resolve));
    await place.inLedger(({ store }) => sql.raw(mend).execute(store));
    expect((await child).exitCode).toBe(0);
    expect((await place.operation()).state).toBe("confirmed");
  });

  it("says so if it has to give up recording a success", async ({ place }) => {
    await place.inLedger(failUpdates);
    const child = place.run(WRITE);
    child.stderr.once("data", () => process.kill(child.pid, "SIGTERM"));
    expect(await child).toMatchObject({ exitCode: 0, stderr: expect.stringMatching(/succeeded, but.*disk is full/) });
  });

  it("prints JSON, and keeps secrets out of it and the store", async ({ place }) => {
    const env = { SHOP_TOKEN: "hunter2hunter2" };
    const flags = ["--json", "--check", 'echo "$SHOP_TOKEN"; exit 1'];
    const { stdout } = await place.run('echo "got $SHOP_TOKEN"; exit 1 # password=swordfish9', flags, { env });
    expect(JSON.parse(stdout)).toMatchObject({ is: "unknown", ran: true, review: 1, stdout: "got [redacted]\n" });
    expect(stdout + storedBytes(place)).not.toMatch(/hunter2|swordfish/);
    expect((await place.operation()).lookup).toBeUndefined();
  });
});

describe("what is stored", () => {
  it.for([
    [["sh", "-c", "curl -u 'bob:hunter2' x; PGPASSWORD='hunter2' psql; t --token 'a hunter2' --password \"hunter2\""]],
    [["tool", "--password", "it's hunter2"]],
    [["tool", "--password=a hunter2"]],
    [["env", "PASSWORD=a hunter2", "tool"]],
    [["tool", "it's-hunter2-too"]],
  ])("has no secret of %j", ([command]) => {
    expect(summaryOf(command, { SHOP_TOKEN: "it's-hunter2-too" })).not.toContain("hunter2");
  });

  it("shows any other command as a shell would take it", () => {
    expect(summaryOf(["a", "", "--to=b c", "it's $5", "d="], {})).toBe(`a '' --to='b c' "it's \\$5" d=`);
  });

  it("has no Chinese secret in output that is not all UTF-8", () => {
    const stdout = Buffer.concat([Buffer.from("用 芝麻开门hunter2 "), Buffer.of(255)]);
    const stored = toResult({ stdout, stderr: Buffer.of(255) }, { SHOP_TOKEN: "芝麻开门hunter2" });
    expect(fromResult(stored)).toEqual({ stdout: Buffer.from("用 [redacted] \ufffd"), stderr: Buffer.of(255) });
  });
});

onPosix("--check", () => {
  it("confirms a failed command at once if its write is there", async ({ place }) => {
    expect((await place.run(`${WRITE}; exit 1`, ["--check", CHECK])).exitCode).toBe(0);
    expect(await place.operation()).toMatchObject({ state: "confirmed", settledBy: "lookup" });
  });

  it("believes an absence only after the settling time, which a later call may replace", async ({ place }) => {
    place.touch("config.yaml", "effects:\n  settle: 1h\n");
    expect((await place.run(FAILS_ONCE, ["--check", CHECK])).exitCode).toBe(75);
    expect(await place.operation()).toMatchObject({ state: "unknown", settleMs: 3_600_000 });
    expect((await place.run(FAILS_ONCE, ["--settle", "0"])).exitCode).toBe(0);
    expect(place.writes()).toEqual(["k"]);
  });

  it("makes one attempt a call, and looks again before the next", async ({ place }) => {
    const call = (check) => place.run(FAILS_ONCE, ["--check", check, "--settle", "0s"]);
    expect(await call(CHECK)).toMatchObject({ exitCode: 75, stderr: expect.stringContaining("did not take effect") });
    expect((await call("exit 1")).exitCode).toBe(75);
    expect(place.writes()).toEqual([]);
    place.touch("writes", "k\n");
    expect((await call(CHECK)).exitCode).toBe(0);
    expect(await place.operation()).toMatchObject({ state: "confirmed", attempts: 1 });
  });

  it("is run by serve, with the variables that it names", async ({ place }) => {
    const env = { FILE: "landed", OTHER: "x" };
    await place.run("exit 1", ["--check", 'test -e "$FILE" || exit 3'], { env });
    expect((await place.operation()).lookup.env).toEqual({ PATH: process.env.PATH, FILE: "landed" });
    place.touch("landed");
    await place.inLedger(({ store }) => store.updateTable("operations").set({ due_at: 0 }).execute());
    const serve = place.cli(["serve", "--port", "0"], { cwd: "/" });
    await until(async () => (await place.operation()).state === "confirmed").finally(() => serve.kill());
    await serve;
  });

  it("waits for another process's look-up", async ({ place }) => {
    await place.run("exit 1");
    const { id } = await place.operation();
    let waiting = Promise.resolve();
    const look = async () => {
      waiting = place.run("exit 1");
      await sleep(1500);
      return { is: "present", receipt: "r" };
    };
    await place.inLedger((ledger) => reconcile(ledger, id, { look, lookup: { kind: "command" } }));
    expect((await waiting).exitCode).toBe(0);
  });
});

onPosix("--per", () => {
  const note = (place, jobId, command, more) => {
    const run = { jobId, name: `${jobId} job`, command, language: "zh", occurrence: `job:${jobId}:1`, job: "sealed" };
    return place.inLedger(({ store }) => saveJobRun(store, { ...run, startedAt: Date.now(), running: true, ...more }));
  };
  const PER = ["--per", "occurrence"];

  it.for([
    ["day", 10],
    ["hour", 13],
  ])("adds the local %s", async ([per, length], { place }) => {
    const now = () => `k@${new Date(Date.now() + 14 * 3_600_000).toISOString().slice(0, length)}`;
    const before = now();
    await place.run(WRITE, ["--per", per], { env: { TZ: "Pacific/Kiritimati" } });
    expect([before, now()]).toContain(place.writes()[0]);
  });

  it("finds its job by the key or by --job, and keeps the job for an approval", async ({ place }) => {
    await note(place, "a", "clawmend run --key=k -- x");
    await note(place, "b", "clawmend run --key k-2 -- kick");
    await Promise.all([place.run(WRITE, PER), place.run(WRITE, [...PER, "--job", "b job"])]);
    expect(place.writes().sort()).toEqual([`k@${own(place, "job:a:1")}`, `k@${own(place, "job:b:1")}`]);
    const kept = await place.inLedger(({ store }) => store.selectFrom("occurrences").selectAll().execute());
    expect(kept).toContainEqual(expect.objectContaining({ id: own(place, "job:a:1"), job: "sealed" }));
  });

  it("waits for a note that replaces a killed gateway's", async ({ place }) => {
    await note(place, "a", "run --key k", { startedAt: 0 });
    const child = place.run(WRITE, PER);
    await sleep(1500);
    await note(place, "a", "run --key k", { occurrence: "job:a:2" });
    await child;
    expect(place.writes()).toEqual([`k@${own(place, "job:a:2")}`]);
  });

  it("takes the only running job only under a gateway", async ({ place }) => {
    await note(place, "a", "./script.sh");
    await note(place, "b", "run --key k", { running: false });
    const [outside] = await Promise.all([
      place.run(WRITE, PER),
      place.run(WRITE, PER, { env: { OPENCLAW_GATEWAY_PORT: "1" } }),
    ]);
    expect(outside).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("--job; running now: a") });
    expect(place.writes()).toEqual([`k@${own(place, "job:a:1")}`]);
  });
});
