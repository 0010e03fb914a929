import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { execa } from "execa";
import { describe, expect } from "vitest";
import { startSandbox } from "../src/drill/sandbox.ts";
import { admit } from "../src/effects/admit.ts";
import { openLedger } from "../src/effects/ledger.ts";
import { scopeOfKey, shortId } from "../src/effects/operation.ts";
import { settle } from "../src/effects/settle.ts";
import { openItem, withdrawItem } from "../src/review/queue.ts";
import { openStore } from "../src/store/store.ts";
import { thisProcess } from "../src/system/processes.ts";
import { clawmend, MAIN } from "./support/cli.ts";
import { it } from "./support/run.ts";

const DEAD = { pid: process.pid, born: "long ago" };
const CONFIRMED = { is: "confirmed", receipt: "obj_1" };

/** With no outcome, the process that made the attempt has died. */
async function record(home, { key, outcome, output, ...write } = {}) {
  await using ledger = await openLedger(home);
  const scope = { id: key ? scopeOfKey(key) : "turn:1", pass: "1", task: "a test", language: "en", callerKey: key };
  const writes = [{ intent: "http.send", target: "https://shop.test/a", payload: "", summary: "curl", ...write }];
  const holder = { process: outcome ? thisProcess() : DEAD };
  const [{ ticket }] = (await admit(ledger, { scope, writes, holder, settleMs: () => 0 })).permits;
  if (outcome) await settle(ledger, ticket, { outcome, result: output && { text: output } });
  return ticket.id;
}

async function report(home, ...args) {
  return JSON.parse((await clawmend(home, [...args, "--json"])).stdout);
}

describe.concurrent("effects", () => {
  it("with no store, creates nothing and says so", async ({ place: { home } }) => {
    const [list, show] = await Promise.all([
      clawmend(home, ["review", "list", "--json"]),
      clawmend(home, ["effects", "show", "x"]),
    ]);
    expect(list).toMatchObject({ exitCode: 0, stdout: "[]", stderr: expect.stringContaining("no ledger") });
    expect(show).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("no ledger") });
    expect(readdirSync(home)).toEqual([]);
  });

  it("lists a killed attempt as unknown, under an id that show and log take", async ({ place: { home } }) => {
    const id = await record(home);
    const summary = "curl\u001b[2J\nState     forged";
    await record(home, { target: "b", summary, outcome: CONFIRMED, output: "one\u009b\ntwo\u202e" });

    const [, done, lost] = (await clawmend(home, ["effects", "list"])).stdout.split("\n");
    expect(lost).toMatch(/^\S{17} .* unknown +#1 +http.send https:\/\/shop.test\/a$/);
    const [shown, json, log, limited] = await Promise.all([
      clawmend(home, ["effects", "show", done.split(" ")[0]]),
      clawmend(home, ["effects", "show", done.split(" ")[0], "--json"]),
      clawmend(home, ["log", "--run", shortId(id)]),
      clawmend(home, ["effects", "list", "-n", "1"]),
    ]);
    expect(shown.stdout).toMatch(
      /Receipt +obj_1[\s\S]*curl\?\[2J State[\s\S]*\n {2}one\?\n {2}two\?\n[\s\S]*=confirm /,
    );
    expect(json.stdout).toMatch(/^[\n -~]+$/);
    expect(JSON.parse(json.stdout)).toMatchObject({ call: summary, output: { text: "one\u009b\ntwo\u202e" } });
    expect(log.stdout.match(/(?<=action=)\w+/g)).toEqual(["prepare", "attempt", "lose_track"]);
    expect(limited.stdout).toContain("Not shown: 1 older and unsettled");
  });

  it("resolves by key, and its JSON holds the public fields only", async ({ place: { home } }) => {
    const id = await record(home, { key: "发票 42" });
    const resolved = await report(home, "effects", "resolve", "发票 42", "confirmed", "--receipt", "inv_9");
    expect(resolved).toMatchObject({ id, key: "发票 42", state: "confirmed", receipt: "inv_9", reviewItem: null });
    expect(Object.keys(resolved).join(" ")).toBe(
      "id shortId key state scope task intent target call payloadHash attempts createdAt attemptedAt updatedAt " +
        "reason receipt settledBy sentKey lookup lastLook reviewItem",
    );
    const [undone, unnamed] = await Promise.all([
      clawmend(home, ["effects", "resolve", id, "absent"]),
      clawmend(home, ["effects", "resolve", "发票 43", "absent"]),
    ]);
    expect([undone.exitCode, unnamed.exitCode]).toEqual([1, 2]);
  });

  it("check looks up without writing, also for the agent", async ({ place: { home } }) => {
    await using sandbox = await startSandbox();
    const url = `${sandbox.origin}/orders`;
    await fetch(url, { method: "POST", body: '{"n":"1"}' });
    const rules = [{ url, lookup: { url: `${url}?n={field.n}`, proves_absence: true } }];
    writeFileSync(join(home, "config.yaml"), JSON.stringify({ effects: { rules } }));
    for (const n of ["1", "2"]) await record(home, { key: n, lookup: { kind: "rule", match: url, fields: { n } } });
    await record(home, { key: "3" });

    const { stdout, exitCode } = await clawmend(home, ["effects", "check"], { OPENCLAW_SHELL: "exec" });
    expect(stdout).toMatch(/^3 is unknown.*no look-up.*item 1\.\n2 is confirmed_absent.*\n1 is confirmed\..*obj_1$/);
    expect([exitCode, sandbox.writes("/orders").length]).toEqual([75, 1]);
  });

  it("still lists while another process holds the lock", async ({ place: { home } }) => {
    await record(home);
    using other = new DatabaseSync(join(home, "clawmend.sqlite"));
    other.exec("begin immediate");
    const [list, status] = await Promise.all([clawmend(home, ["effects", "list"]), report(home, "status")]);
    expect(list).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("attempted") });
    expect(list.stderr).toContain("may be out of date");
    expect(status).toMatchObject({
      effects: { inFlight: 1 },
      problems: [expect.stringContaining("writes are blocked")],
    });
  });
});

describe.concurrent("review", () => {
  it("takes each answer once, says what follows, and logs who gave it", async ({ place: { home } }) => {
    for (const key of ["a", "b"]) await record(home, { key });
    expect((await clawmend(home, ["review", "list"])).stdout).toMatch(/^#1 It is not known[\s\S]*review reject 2 →/);
    const [approved, rejected] = await Promise.all([
      report(home, "review", "approve", "#1"),
      clawmend(home, ["review", "reject", "＃２"], { LANG: "zh_CN.UTF-8" }),
    ]);
    expect(approved).toMatchObject({ operation: { state: "confirmed_absent" }, next: expect.stringContaining("once") });
    expect(rejected.stdout).toMatch(/^#2 已拒绝: b: curl\n不会再执行此操作。$/);

    const [again, missing, all, log] = await Promise.all([
      clawmend(home, ["review", "approve", "2"]),
      clawmend(home, ["review", "show", "3"]),
      report(home, "review", "list", "--all"),
      clawmend(home, ["log"]),
    ]);
    expect([again.exitCode, again.stderr, missing.exitCode]).toEqual([1, expect.stringContaining("already"), 2]);
    expect(all.map(({ status }) => status)).toEqual(["approved", "rejected"]);
    expect(log.stdout).toContain(`item=1 action=approved by=${userInfo().username}`);
  });

  it("lists the newest items and says how to see the rest, but all of them as JSON", async ({ place: { home } }) => {
    await using store = await openStore(home);
    const item = { question: "action_send", subject: "s", evidence: {}, language: "en", tellAt: 0 };
    for (let count = 0; count < 53; count++) await openItem(store, item, 0);
    await withdrawItem(store, 1, 0);
    const [text, whole, limited] = await Promise.all([
      clawmend(home, ["review", "list"]),
      report(home, "review", "list"),
      clawmend(home, ["review", "list", "--all", "-n", "2", "--json"]),
    ]);
    expect(text.stdout).toMatch(/^#4 [\s\S]*\n#53 [\s\S]*\nNot shown: 2 older\. See clawmend review list -n 52$/);
    expect(whole).toHaveLength(52);
    expect(JSON.parse(limited.stdout).map(({ id }) => id)).toEqual([52, 53]);
    expect(limited.stderr).toBe("Not shown: 51 older. See clawmend review list --all -n 53");
  });

  it("the agent can decide nothing", async ({ place: { home } }) => {
    await record(home, { key: "a" });
    const commands = [
      "review approve 1",
      "effects resolve a absent",
      "config set effects.guard false",
      "config set file_operations.guard false",
    ];
    const refusals = await Promise.all(
      commands.map((line) => clawmend(home, line.split(" "), { OPENCLAW_SHELL: "exec" })),
    );
    for (const { exitCode, stderr } of refusals)
      expect([exitCode, stderr]).toEqual([1, expect.stringContaining("/clawmend approve")]);
    expect(await report(home, "review", "list")).toMatchObject([{ status: "open" }]);
    expect(readdirSync(home)).not.toContain("config.yaml");
  });

  it.runIf(process.platform === "linux").for([
    ["a command of the agent's", { env: { OPENCLAW_SHELL: "exec" } }, 1],
    ["the gateway", { argv0: "openclaw-gateway" }, 1],
    ["the owner's shell", { env: { OPENCLAW_GATEWAY_PORT: "18789" } }, 0],
  ])("with its variables cleared by %s", async ([, parent, exitCode], { place: { home } }) => {
    await record(home);
    const command = ["env", "-i", `CLAWMEND_HOME=${home}`, process.execPath, MAIN, "review", "approve", "1"];
    const shell = await execa("/bin/sh", ["-c", '"$@"; exit $?', "sh", ...command], { ...parent, reject: false });
    expect([shell.exitCode, shell.stderr.includes("Only the owner")]).toEqual([exitCode, exitCode === 1]);
  });
});

describe.concurrent("status", () => {
  function openClawWith(home, config, sql, jobs = []) {
    const state = join(home, ".openclaw/state");
    mkdirSync(state, { recursive: true });
    writeFileSync(join(state, "../openclaw.json"), JSON.stringify(config));
    using database = new DatabaseSync(join(state, "openclaw.sqlite"));
    database.exec(`pragma journal_mode = wal; ${sql}`);
    for (const [name, argv, kind = "cron", enabled = 1] of jobs) {
      const payload = Array.isArray(argv) ? { kind: "command", argv } : { kind: "script", script: argv };
      const job = JSON.stringify({ id: "7", name, schedule: { kind }, payload });
      database.prepare("insert into cron_jobs values (?, ?, ?, ?)").run(name, enabled, payload.kind, job);
    }
    return () => readdirSync(state).map((file) => [file, readFileSync(join(state, file), "base64")]);
  }

  it("lists the jobs that are unguarded, with an edit that a shell reads back exactly", async ({ place: { home } }) => {
    const sh = (script) => ["sh", "-lc", script];
    const awkward = sh(`echo "it's $HOME"\n./send.sh 'clawmend run'`);
    const files = openClawWith(home, {}, "create table cron_jobs (name, enabled, payload_kind, job_json)", [
      ["A 日报", awkward],
      ["B", sh("curl -H 'Authorization: Bearer s3cr3tvalue123' https://shop.test")],
      ["C", sh("cd /srv && clawmend run --key=daily -- ./send.sh --per day")],
      ["D", "await exec({ command: './send.sh' })"],
      ["once", sh("clawmend run --key daily -- ./send.sh"), "at"],
      ["dated", sh('npx clawmend run --key "daily-$(date +%F)" -- ./send.sh')],
      ["wrapped", ["env", "A=b", "/usr/bin/clawmend", "run", "--key", "k", "--per", "occurrence", "--", "true"]],
      ["disabled", ["./send.sh"], "cron", 0],
    ]);
    const before = files();
    const [{ effects }, { stdout }] = await Promise.all([report(home, "status"), clawmend(home, ["status"])]);
    const [first, second] = effects.unguardedJobs;
    expect(effects.unguardedJobs.map(({ name, problem }) => `${name} ${problem}`)).toEqual([
      "A 日报 unwrapped",
      "B unwrapped",
      "C fixed_key",
      "D script",
    ]);
    const { stdout: argv } = await execa("sh", ["-c", `openclaw() { printf %s "$5"; }; ${first.edit}`]);
    const wrapper = "clawmend run --key a-日报 --per occurrence --job 7 --".split(" ");
    expect(JSON.parse(argv)).toEqual(["env", `CLAWMEND_HOME=${home}`, ...wrapper, ...awkward]);
    expect(stdout).toContain(first.edit);
    expect(second.edit).toBeUndefined();
    expect(stdout + JSON.stringify(effects)).not.toContain("s3cr3t");
    expect(files()).toEqual(before);
  });

  it.for([
    [["*", 7], 1],
    [["telegram:7"], 0],
  ])(
    "counts what waits, outlasts a strange layout, and with the owners %j has %i problems",
    async ([owners, problems], { place: { home } }) => {
      openClawWith(home, { commands: { ownerAllowFrom: owners } }, "create table cron_jobs (other)");
      await record(home);
      const { stdout, exitCode } = await clawmend(home, ["status"]);
      expect(stdout).toMatch(
        /Effects +guard off.* 1 unknown, 0 in flight[\s\S]*Review +1 waiting[\s\S]*jobs cannot be read/,
      );
      expect([exitCode, stdout.split("ownerAllowFrom").length - 1]).toEqual([0, problems]);
    },
  );
});
