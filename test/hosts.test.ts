import { once } from "node:events";
import { copyFileSync, cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { it as base, describe, vi } from "vitest";
import { ask } from "../src/drill/ask.ts";
import { inOrder, startProvider } from "../src/drill/provider.ts";
import { admit } from "../src/effects/admit.ts";
import { answerItem } from "../src/effects/answer.ts";
import { openLedger } from "../src/effects/ledger.ts";
import { prune } from "../src/effects/prune.ts";
import { reconcile } from "../src/effects/reconcile.ts";
import { resolve } from "../src/effects/resolve.ts";
import { readNewest, readOperation } from "../src/effects/rows.ts";
import { readWantedRuns } from "../src/effects/runs-wanted.ts";
import { settle } from "../src/effects/settle.ts";
import { sweep, sweepWithoutLooking } from "../src/effects/upkeep.ts";
import { openDesk } from "../src/healer/repairs/desk.ts";
import { HabitBook } from "../src/relay/habits.ts";
import { AlreadyDecided, decideItem, findItem, itemsToTell, listItems, markTold } from "../src/review/queue.ts";
import { readHosts } from "../src/store/hosts.ts";
import { readRunNote, saveRunNote } from "../src/store/runs.ts";
import { linuxProcess } from "../src/system/processes.ts";
import { DAY_MS } from "../src/system/time.ts";
import { plant } from "./support/deletes.ts";
import { CAN_CONTAIN, CONTAINED, fleetIn } from "./support/hosts.ts";
import { LOOKUP, write } from "./support/ledger.ts";
import { ABORTED, EXITED, startHost } from "./support/plugin-host.ts";
import { query, sharedDatabase, startPostgres } from "./support/postgres.ts";
import { CHECK, WRITE } from "./support/run.ts";

vi.mock("openclaw/plugin-sdk/exec-approvals-runtime", () => ({ loadExecApprovals: () => ({}) }));
vi.mock("openclaw/plugin-sdk/system-event-runtime", () => ({ peekSystemEventEntries: () => [] }));
vi.setConfig({ testTimeout: 120_000, maxConcurrency: 4 });

const HOUR_MS = 3_600_000;
/** The first try waits for the file "go", and is lost if there is a file "lost". It ends with its folder too. */
const SLOW = `if mkdir started; then until [ -e go ] || [ ! -e started ]; do sleep 0.05; done; [ -e lost ] && exit 1; fi; ${WRITE}`;
const POST = "curl -sS https://api.test/notes -d text=one";
const UNKNOWN = { outcome: { is: "unknown", reason: "it timed out" } };
const oneShot = () => ({
  id: "j",
  name: "news",
  enabled: true,
  schedule: { kind: "at", at: "2027-01-04T08:00:00Z" },
  payload: { kind: "agentTurn", message: "Post the news" },
});

const until = (condition) => vi.waitUntil(condition, { timeout: 60_000, interval: 50 });

const it = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
  async folder({}, use) {
    const folder = mkdtempSync(join(tmpdir(), "clawmend 主机 "));
    await use(folder);
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  },
  fleet: async ({ folder }, use) => use(fleetIn(folder, await sharedDatabase())),
  /** Two hosts in this process. Each sees the other's processes as dead, and the clock can be put forward. */
  async pair({ fleet }, use) {
    let aheadMs = 0;
    async function open(name) {
      const { home } = fleet.host(name);
      writeFileSync(join(home, "database.url"), fleet.url);
      const ledger = await openLedger(home);
      return { ...ledger, home, now: () => ledger.now() + aheadMs, isAlive: ({ born }) => born === name, name };
    }
    await using a = await open("a");
    await using b = await open("b");
    await use({ a, b, wait: (ms) => (aheadMs += ms) });
  },
});

async function attempt(ledger, more = {}, scope = "turn:1") {
  const holder = { process: { pid: 1, born: ledger.name } };
  const call = { scope: { id: scope, pass: "1", task: "Post", language: "en" }, holder, settleMs: () => 0 };
  return (await admit(ledger, { ...call, writes: [write("one", more)] })).permits[0].ticket;
}

async function inReview(ledger, scope) {
  const { id, review } = await settle(ledger, await attempt(ledger, {}, scope), UNKNOWN);
  return { id, item: review.id };
}

const stateOf = async (ledger, { id }) => (await readOperation(ledger.store, id)).state;

async function started(fleet, host, ...flags) {
  const child = host.run(SLOW, ...flags);
  await until(async () => (await fleet.operations().catch(() => [])).at(-1)?.senders?.process);
  return { child };
}

async function serving(host, ...flags) {
  const child = host.cli("serve", "--port", "0", ...flags);
  const origin = /listening on (\S+)/.exec(await once(child.stdout, "data"))[1];
  return { origin, [Symbol.asyncDispose]: async () => void (await (child.kill() && child)) };
}

it("twelve hosts migrate an empty database together, race for one key and write once", async ({ fleet, expect }) => {
  const hosts = Array.from({ length: 12 }, (_, at) => fleet.host(`h${at}`));
  const ended = await Promise.all(hosts.map((host) => host.run(WRITE)));
  expect(ended.filter(({ exitCode }) => exitCode !== 0 && exitCode !== 75).map(({ all }) => all)).toEqual([]);
  expect([fleet.writes(), await fleet.operations()]).toMatchObject([["k"], [{ state: "confirmed", attempts: 1 }]]);
  expect(await query(fleet.url, "select name from hosts")).toHaveLength(12);
});

describe.concurrent("real processes", () => {
  it("an approval on another host waits for a sender that outlived its killed `run`", async ({ fleet, expect }) => {
    const [a, b] = [fleet.host("web-a"), fleet.host("web-b")];
    const { child } = await started(fleet, a);
    process.kill(child.pid, "SIGKILL");
    await until(() => !linuxProcess(child.pid));
    expect((await b.run(SLOW)).stderr).toMatch(/process \d+ on web-a is running it/);
    expect((await b.cli("effects", "resolve", "k", "absent", "--host-gone")).stderr).toContain("That host is up");

    await fleet.fallSilent();
    expect((await b.cli("review", "approve", "1")).stdout).toMatch(/may still be running on web-a.*--host-gone/);
    expect(await b.run(SLOW)).toMatchObject({ exitCode: 75, stderr: expect.stringContaining("web-a, fell silent") });
    expect(await a.json("effects", "list")).toMatchObject([{ state: "unknown" }]);

    for (const name of ["lost", "go"]) fleet.touch(name);
    await until(async () => (await a.json("effects", "list"))[0].state === "confirmed_absent");
    expect([(await b.run(SLOW)).exitCode, fleet.writes()]).toEqual([0, ["k"]]);
  });

  it("a frozen host's late result settles what went to review", async ({ fleet, expect }) => {
    const [a, b] = [fleet.host("a"), fleet.host("b")];
    const { child } = await started(fleet, a);
    process.kill(child.pid, "SIGSTOP");
    using _ = { [Symbol.dispose]: () => child.kill("SIGCONT") };
    await fleet.fallSilent();
    expect(await b.run(SLOW, "--check", CHECK, "--settle", "0s")).toMatchObject({ exitCode: 75 });
    expect(await fleet.operations()).toMatchObject([{ state: "unknown", review: { id: 1 } }]);
    fleet.touch("go");
    process.kill(child.pid, "SIGCONT");
    expect([(await child).exitCode, fleet.writes()]).toEqual([0, ["k"]]);
    expect(await b.json("review", "show", "1")).toMatchObject({ status: "withdrawn" });
  });

  it("a host that is gone for good needs the owner's word for that", async ({ fleet, expect }) => {
    const [a, b] = [fleet.host("a"), fleet.host("b")];
    const script = `if mkdir started; then kill -9 $PPID; else ${WRITE}; fi`;
    await a.run(script);
    await fleet.fallSilent();
    expect((await b.cli("effects", "resolve", "k", "absent")).stderr).toContain("add --host-gone");
    expect((await b.cli("effects", "resolve", "k", "absent", "--host-gone")).exitCode).toBe(0);
    expect([(await b.run(script)).exitCode, fleet.writes()]).toEqual([0, ["k"]]);
  });

  it("a clock that is an hour off shortens no settling time, and names no other hour", async ({ fleet, expect }) => {
    const [slow, fast] = [fleet.host("slow", { aheadMs: -HOUR_MS }), fleet.host("fast", { aheadMs: HOUR_MS })];
    const flags = ["--check", CHECK, "--settle", "30m"];
    await slow.run("exit 1", ...flags);
    await fast.run("exit 1", ...flags);
    expect(await fleet.operations()).toMatchObject([{ state: "unknown", attempts: 1, looks: 2 }]);

    const hourly = (host) => host.cli("run", "--key", "h", "--per", "hour", "--json", "--", "true");
    const hour = () => new Date().toISOString().slice(0, 13);
    const before = hour();
    const { key } = JSON.parse((await hourly(fast)).stdout);
    expect([`h@${before}`, `h@${hour()}`]).toContain(key);
  });

  it("another host's request for a look-up is met by the host that stored it", async ({ fleet, expect }) => {
    const [a, b] = [fleet.host("a"), fleet.host("b")];
    await a.run("exit 1", "--check", 'echo "$CLAWMEND_HOST_NAME" | tee -a looks; test -e there');
    await b.run("exit 1", "--check", "echo its own; exit 1");
    await query(fleet.url, "update operations set due_at = null");
    await using _ = await serving(a);
    fleet.touch("there");
    await b.cli("effects", "check", "k");
    await until(async () => (await fleet.operations())[0].state === "confirmed");
    expect(fleet.read("looks")).toBe("a\na\n");
  });

  it.skipIf(!CAN_CONTAIN)(
    "a copy of a home does not take the original's process for dead",
    async ({ fleet, expect }) => {
      const [a, copy] = [fleet.host("original"), fleet.host("copy", { prefix: CONTAINED })];
      const flags = ["--check", CHECK, "--settle", "0s"];
      const { child } = await started(fleet, a, ...flags);
      copyFileSync(join(a.home, "host.key"), join(copy.home, "host.key"));
      process.kill(child.pid, "SIGSTOP");
      using _ = { [Symbol.dispose]: () => child.kill("SIGCONT") };
      await fleet.fallSilent();
      expect((await copy.run(SLOW, ...flags)).exitCode).toBe(75);
      process.kill(child.pid, "SIGCONT");
      fleet.touch("go");
      expect([(await child).exitCode, fleet.writes()]).toEqual([0, ["k"]]);
      expect((await a.run(SLOW)).stderr).toContain("host.key is also in use on copy");
    },
  );

  it("with the database stopped, turns flow and writes are held; then all recovers", async ({ folder, expect }) => {
    await using server = await startPostgres();
    const fleet = fleetIn(folder, server.url);
    const [a, b] = [fleet.host("a"), fleet.host("b")];
    const provider = await startProvider(inOrder({ text: "A sound answer." }));
    using _ = { [Symbol.dispose]: () => provider.stop() };
    await using relay = await serving(a, "--upstream", `${provider.origin}/v1`);
    const turn = () => ask(relay.origin, { protocol: "chat", model: "m" });
    const answered = () => query(server.url, "select id from journal where action = 'answer'");
    await using gateway = await startHost({ database: server.url });
    const inFlight = await (await gateway.startRun()).begin("exec", { command: POST });
    const { child } = await started(fleet, a);
    const daily = { ...oneShot(), schedule: { kind: "cron", expr: "0 8 * * *" } };
    await gateway.runJob(daily, "error", async (run) => {
      await run.exec(POST, ABORTED);
      await until(async () => (await gateway.states()).at(-1) === "unknown");
      await server.stop("immediate");
    });
    fleet.touch("go");
    await inFlight.end(EXITED(0, "[clawmend 1: HTTP 201]"));
    expect([(await turn()).text, (await turn()).text]).toEqual(provider.exchanges.map(({ answered }) => answered));
    const run = await gateway.startRun();
    expect(await run.exec(POST)).toMatch(/not run, and nothing was sent.*is not available/);
    expect(await run.exec("curl https://api.test/notes")).toBe("ran");
    const other = () => b.cli("run", "--key", "other", "--", "sh", "-c", WRITE);
    expect(await other()).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/Nothing was run.*not available/),
    });

    await server.start();
    const backAt = Date.now();
    await child;
    await until(async () => (await fleet.operations()).every(({ state }) => state !== "attempted"));
    expect([(await other()).exitCode, await run.exec(POST), fleet.writes()]).toEqual([0, "ran", ["k", "other"]]);
    expect((await fleet.operations()).slice(0, 2)).toMatchObject([{ state: "confirmed" }, { state: "confirmed" }]);
    await until(async () => (await answered()).length === 2);
    // The job's end was heard during the outage, and its retry has to be known for one.
    await gateway.runJob(daily, "ok", async () => {
      const starts = `select 1 from run_notes where key = 'occurrence:j' and (note::jsonb ->> 'startedAt')::bigint >= $1`;
      await until(async () => (await query(server.url, starts, [backAt])).length > 0);
      const retry = await gateway.startRun({ sessionKey: "agent:main:cron:j:run:retry", jobId: "j" });
      expect(await retry.exec(POST)).toContain("outcome is unknown");
    });
  });
});

describe.concurrent("one ledger", () => {
  it("a host that is heard from keeps its attempt, and one given up on is still waited for", async ({
    pair,
    expect,
  }) => {
    const { a, b, wait } = pair;
    const ticket = await attempt(a);
    for (const awake of [[a, b], [b]]) {
      expect(await stateOf(b, ticket)).toBe("attempted");
      for (let beats = 0; beats < 7; beats++, wait(10_000)) for (const host of awake) await sweep(host);
    }
    const [item] = await listItems(b.store, "open", 9);
    expect(item).toMatchObject({ question: "effect_unknown", host: a.host });
    await answerItem(b, item.id, "approved", "bo");
    expect(await sweepWithoutLooking(a)).toMatchObject([{ state: "unknown", holder: { process: { born: "a" } } }]);
    expect([await stateOf(b, ticket), await sweepWithoutLooking(b)]).toEqual(["unknown", []]);
    expect(await settle(a, ticket, UNKNOWN)).toMatchObject({ state: "confirmed_absent", approved: true });
  });

  it("a host that was cut off itself gives the others time to be heard", async ({ pair: { a, b, wait }, expect }) => {
    const ticket = await attempt(a);
    await sweep(b);
    wait(HOUR_MS);
    await sweep(b);
    expect(await stateOf(b, ticket)).toBe("attempted");
  });

  it("one host looks at a time, and the other does not take its look-up for dead", async ({ pair, expect }) => {
    const { a, b } = pair;
    const { id } = await settle(a, await attempt(a, { lookup: LOOKUP }), UNKNOWN);
    const second = vi.fn();
    async function look() {
      await sweep(a);
      expect(await reconcile(a, id, { look: second })).toMatchObject({ state: "reconciling" });
      return { is: "absent" };
    }
    const looked = await reconcile(b, id, { look, lookup: LOOKUP, process: { pid: 2, born: "b" } });
    expect([looked.state, second.mock.calls]).toEqual(["confirmed_absent", []]);
  });

  it("what a gone host was to look up goes to review", async ({ pair: { a, b, wait }, expect }) => {
    await settle(a, await attempt(a, { lookup: LOOKUP }), UNKNOWN);
    wait(121_000);
    await sweep(b);
    expect(await listItems(b.store, "open", 9)).toMatchObject([
      { evidence: { lastLook: expect.stringContaining("on its host") } },
    ]);
  });

  it("of two people who decide at once, one does, with who and when", async ({ pair: { a, b }, expect }) => {
    const deeds = {
      approved: (host, { item }) => answerItem(host, item, "approved", host.name),
      rejected: (host, { item }) => answerItem(host, item, "rejected", host.name),
      resolved: (host, { id }) => resolve(host, id, { is: "confirmed" }, host.name),
    };
    const states = { approved: "confirmed_absent", rejected: "abandoned", resolved: "confirmed" };
    for (const both of Object.keys(deeds).flatMap((one) => Object.keys(deeds).map((other) => [one, other]))) {
      const asked = await inReview(a, `turn:${both}`);
      const ended = await Promise.allSettled([deeds[both[0]](a, asked), deeds[both[1]](b, asked)]);
      const won = ended.findIndex(({ status }) => status === "fulfilled");
      const decided = { status: both[won], closedBy: "ab"[won], closedAt: expect.any(Number) };
      expect(ended[1 - won].reason).toBeInstanceOf(AlreadyDecided);
      expect([ended[1 - won].reason.item, await findItem(b.store, asked.item)]).toMatchObject([decided, decided]);
      expect(await stateOf(a, asked)).toBe(states[both[won]]);
    }
  });

  it("a later finding puts a wrong approval right", async ({ pair: { a, b }, expect }) => {
    const { id, item } = await inReview(a);
    const { closedAt } = (await answerItem(a, item, "approved", "al")).item;
    expect(await resolve(b, id, { is: "confirmed", askedAt: closedAt + 1 }, "bo")).toMatchObject({
      state: "confirmed",
    });
  });

  it("an item's own host tells its owner, and one other does if it has not", async ({ pair: { a, b }, expect }) => {
    await inReview(a);
    const told = async (host, afterMs) => (await itemsToTell(host.store, a.now() + afterMs)).length;
    await markTold(b.store, { id: 9 }, a.now() + 10_000);
    expect([await told(b, 10_000), await told(a, 10_000)]).toEqual([0, 1]);
    expect([await told(b, 130_000), await told(a, 130_000), await told(a, 260_000)]).toEqual([1, 0, 1]);
  });

  it("a host prunes its own, and what a forgotten host has left", async ({ pair: { a, b, wait }, expect }) => {
    for (const host of [a, b]) {
      await sweep(host);
      await answerItem(host, (await inReview(host, `turn:${host.name}`)).item, "rejected", "al");
    }
    const left = async () => [...(await readNewest(a.store, undefined, 9)), ...(await listItems(a.store, "all", 9))];
    wait(2 * DAY_MS);
    await prune(b, DAY_MS);
    expect(await left()).toMatchObject([{ host: a.host }, { host: a.host }]);
    wait(30 * DAY_MS);
    for (const _ of ["forgets it", "prunes after it"]) await prune(b, DAY_MS);
    expect([await left(), await readHosts(b.store)]).toEqual([[], []]);
  });

  it("pages go on from a cursor", async ({ pair: { a, b }, expect }) => {
    const [first, second, third] = [await inReview(a, "1"), await inReview(b, "2"), await inReview(a, "3")];
    await decideItem(a.store, first.item, "rejected", "al");
    expect(await readNewest(a.store, undefined, 9, third.id)).toMatchObject([{ id: second.id }, { id: first.id }]);
    expect(await listItems(a.store, "open", 9, third.item)).toMatchObject([{ id: second.item }]);
    expect(await listItems(a.store, "closed", 9)).toMatchObject([{ id: first.item }]);
  });

  it("notes and habits are a host's own, and a copy of it overwrites no note", async ({ pair, fleet, expect }) => {
    const { a, b } = pair;
    await saveRunNote(a.store, "occurrence:j", "the copy's");
    await query(fleet.url, "update run_notes set boot = 'another/boot', updated_at = updated_at + 9999");
    await saveRunNote(a.store, "occurrence:j", "a's");
    const noted = () => Promise.all([a, b].map(({ store }) => readRunNote(store, "occurrence:j")));
    expect(await noted()).toEqual(["a's", undefined]);
    await query(fleet.url, "update run_notes set boot = boot || ' before a restart'");
    expect(await noted()).toEqual(["a's", undefined]);

    const bookOf = ({ store }) => new HabitBook({ get: async () => store });
    const [taught, ...loaded] = [bookOf(a), bookOf(a), bookOf(b)];
    taught.of("localhost/m").leaksReasoning = true;
    taught.markChanged("localhost/m");
    await taught.save();
    for (const book of loaded) await book.load();
    expect(loaded.map((book) => book.of("localhost/m").leaksReasoning)).toEqual([true, undefined]);
  });

  it("an approved repair is made by its own host, and not by a clone with its offer", async ({ pair, expect }) => {
    const { a, b } = pair;
    const install = { configFile: "/state/openclaw.json" };
    const words = { en: "x", zh: "x" };
    const offer = { finding: { case: "c", detail: words }, fix: { summary: words, actions: [] } };
    await using ours = openDesk({ home: a.home, install });
    await using theirs = openDesk({ home: b.home, install });
    const item = await ours.ask(offer, "en");
    cpSync(join(a.home, "offers"), join(b.home, "offers"), { recursive: true });
    await decideItem(b.store, item, "approved", "bo");
    expect([await theirs.approved(), await ours.approved()]).toMatchObject([[], [{ item }]]);
  });
});

describe.concurrent("gateways cloned from one image", () => {
  it("each makes the write of its own job and turn once", async ({ fleet: { url: database }, expect }) => {
    await using a = await startHost({ database });
    await using b = await startHost({ database });
    const job = oneShot();
    for (const host of [a, b]) expect(await (await host.startRun()).exec(POST, ABORTED)).toBe("ran");
    await a.runJob(job, "error", (run) => run.exec(POST, ABORTED));
    await b.runJob(oneShot(), "ok", async (run) => expect(await run.exec(POST, ABORTED)).toBe("ran"));
    await a.runJob(job, "ok", async (run) => expect(await run.exec(POST)).toContain("outcome is unknown"));
    expect(await a.states()).toHaveLength(4);
  });

  it("a job that is approved on one runs again on its own", async ({ fleet: { url: database }, expect }) => {
    await using b = await startHost({ database });
    await using a = await startHost({ database });
    await a.runJob(oneShot(), "ok", (run) => run.exec(POST, ABORTED));
    await until(async () => (await b.items()).length === 1);
    expect(await b.command("approve 1")).toContain("runs once more");
    await using other = await openLedger(b.home);
    expect(await readWantedRuns(other.store)).toEqual([]);
    await until(() => a.jobs[0]?.enabled);
    expect([b.jobs, await b.items()]).toEqual([[], []]);
  });

  it("a delete's approval holds on its own host only", async ({ folder, fleet: { url: database }, expect }) => {
    plant(folder, { "work/notes.md": "precious" });
    const file_operations = { confirmations: { delete: { required: true } } };
    await using a = await startHost({ database, workspace: folder, file_operations });
    await using b = await startHost({ database, workspace: folder, file_operations });
    const remove = async (host) => (await host.startRun()).exec("rm -r work");
    await remove(a);
    await b.command("approve 1");
    expect([await remove(b), await remove(a)]).toEqual([expect.stringContaining("review item #2"), "ran"]);
  });
});
