import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { serve as listen } from "@hono/node-server";
import { Hono } from "hono";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { addToken } from "../src/access/tokens.ts";
import { loadConfig } from "../src/config/load.ts";
import { createLazyLedger } from "../src/effects/ledger.ts";
import { writeEvent } from "../src/journal/journal.ts";
import { holdOutput } from "../src/output/held/hold.ts";
import { openItem } from "../src/review/queue.ts";
import { recordDrill } from "../src/status/last-drill.ts";
import { openStore } from "../src/store/store.ts";
import { createApi } from "../src/web/api/api.ts";
import { clawmend, temporaryHome } from "./support/cli.ts";
import { ON_POSTGRES, onThisRunsDatabase } from "./support/postgres.ts";
import { SECRET, seedHome } from "./support/seed.ts";

const PATIENCE = { timeout: 25_000, interval: 100 };
const WORDS = { en: expect.stringMatching(/\w/), zh: expect.stringMatching(/\p{Script=Han}/u) };

function clientOf(base, token = "") {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const send = (path, more) => fetch(base + path, { headers, ...more });
  const read = async (response) => ({ status: response.status, body: await response.json() });
  const post = (path, body = {}) =>
    send(path, { method: "POST", body: typeof body === "string" ? body : JSON.stringify(body) }).then(read);
  return {
    send,
    post,
    ask: (path) => send(path).then(read),
    get: async (path) => (await send(path)).json(),
    decide: (id, choice, more) => post(`/review/${id}/decision`, { choice, ...more }),
    async all(path) {
      const rows = [];
      for (let before = ""; before !== undefined; ) {
        const page = await this.get(`${path}${path.includes("?") ? "&" : "?"}before=${before}`);
        rows.push(...page.rows);
        before = page.before;
      }
      return rows;
    },
    /** Its `events` grow as they come. */
    async changes() {
      const stop = new AbortController();
      const { body } = await send("/changes", { signal: stop.signal });
      const events = [];
      const write = (text) =>
        void events.push(...[...text.matchAll(/^data: (.*)$/gm)].map(([, data]) => JSON.parse(data)));
      body
        .pipeThrough(new TextDecoderStream())
        .pipeTo(new WritableStream({ write }))
        .catch(() => {});
      onTestFinished(() => stop.abort());
      await vi.waitUntil(() => events.length, PATIENCE);
      return { events, stop: () => stop.abort() };
    },
  };
}

async function startServe(home) {
  const child = clawmend(home, ["serve", "--port", "0", "--json"]);
  const base = `${JSON.parse(String(await once(child.stdout, "data"))).url}/_clawmend/api`;
  const stop = (signal) => child.kill(signal) && child;
  return { stop, as: (name, role = "decide") => clientOf(base, addToken(home, { name, role })) };
}

/** The API alone, on a port of its own. */
async function mounted(home, more) {
  for (const name of ["HOME", "TMPDIR"]) vi.stubEnv(name, home);
  const ledger = createLazyLedger(home);
  const api = createApi({ home, ledger, config: () => loadConfig(home), flush: async () => {}, warn() {}, ...more });
  const app = new Hono().use((c, next) => next(c.set("caller", { name: "anna", mayDecide: true }))).route("/", api);
  const server = listen({ fetch: app.fetch, hostname: "127.0.0.1", port: 0, overrideGlobalObjects: false });
  await once(server, "listening");
  onTestFinished(() => {
    vi.unstubAllEnvs();
    server.close().closeAllConnections();
    return ledger.close();
  });
  return { ...clientOf(`http://127.0.0.1:${server.address().port}`), port: server.address().port };
}

describe("a seeded home", () => {
  let [home, seed, items, served, anna, li, guest] = [];
  beforeAll(async () => {
    home = onThisRunsDatabase(mkdtempSync(join(tmpdir(), "clawmend 测试 ")));
    seed = await seedHome(home);
    items = seed.items;
    served = await startServe(home);
    [anna, li, guest] = [served.as("anna"), served.as("李伟"), served.as("guest", "read")];
  }, 60_000);
  afterAll(async () => {
    await served?.stop();
    rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  });
  const marked = ({ lines }) => lines.flat().flatMap(({ text, differs }) => (differs ? text.trim() : []));

  test("every question has its evidence and its choices", async () => {
    const { rows } = await guest.get("/review");
    expect(Object.fromEntries(rows.map(({ question, id }) => [question, id]))).toEqual(items);
    expect(await guest.get("/overview")).toMatchObject({
      openItems: 9,
      unsettledEffects: 2,
      needsMe: rows.slice(0, 5),
    });
    const detail = {};
    for (const [question, id] of Object.entries(items)) detail[question] = await guest.get(`/review/${id}`);
    for (const { options, evidence, run } of Object.values(detail)) {
      for (const { label } of [...options, ...evidence]) expect(label).toEqual(WORDS);
      if (run) expect((await guest.ask(`/runs/${run}`)).status).toBe(200);
    }
    const choices = ({ options }) => options.map(({ choice }) => choice);
    expect(choices(detail.effect_unknown)).toEqual(["happened", "approve", "reject", "look_again"]);
    expect(choices(detail.effect_reworded)).toEqual(["approve", "reject"]);
    expect(detail.action_delete.files).toEqual({
      paths: [expect.any(String), expect.stringContaining("合同.pdf")],
      more: 212,
    });
    expect(detail.repair_plan.diff.filter(({ kind }) => kind === "added" || kind === "removed")).toEqual([
      { kind: "removed", text: "      timeoutSeconds: 30," },
      { kind: "added", text: "      timeoutSeconds: 600," },
    ]);
    expect(detail.output_doubtful.candidates.map(marked)).toEqual([
      [expect.stringMatching(/^两点?$/), "财务"],
      [expect.stringMatching(/^四点?$/), "销售"],
    ]);
    expect(detail.output_invalid.candidates[0].problems).toEqual([{ field: "total", message: WORDS }]);
  });

  test("only a token that may decide gets an output's exact text", async () => {
    const lists = ["/overview", "/review", "/effects", "/repairs", "/trash", "/runs"];
    for (const path of [...lists, ...Object.values(items).map((id) => `/review/${id}`)]) {
      expect(JSON.stringify(await guest.get(path)), path).not.toContain(SECRET);
    }
    expect((await anna.get(`/review/${items.output_invalid}`)).candidates[0].text).toContain(SECRET);
  });

  test.each([
    ["/review/x", 400],
    ["/review/99999999999", 400],
    ["/review/999", 404],
    ["/review/999/report", 404],
    ["/review?before=-1", 400],
    ["/review?status=all", 400],
    ["/overview?range=1y", 400],
    ["/runs?before=x", 400],
    ["/runs/nothing", 404],
    ["/runs/a%00b", 400],
    ["/effects?find=%00", 400],
    ["/effects?before=1", 400],
    ["/effects/%25", 404],
    ["/repairs?before=x", 400],
    ["/report?language=fr", 400],
    ["/nothing", 404],
    ["POST /repairs/..%2Foffers/undo", 400],
    ["POST /repairs/200101-0/undo", 404],
    ["POST /trash/20200101-000000-abcdef/restore", 404],
  ])("%s gets %i", async (path, status) => {
    const answer = await (path.startsWith("POST") ? anna.post(path.slice(5)) : anna.ask(path));
    expect(answer).toEqual({ status, body: { error: WORDS } });
  });

  test("a body that does not fit its item decides nothing", async () => {
    for (const [question, body] of [
      ["action_delete", "{"],
      ["action_delete", "null"],
      ["action_delete", { choice: "happened" }],
      ["action_delete", { choice: "approve", text: "" }],
      ["action_delete", { choice: "approve", pick: 1 }],
      ["effect_reworded", { choice: "look_again" }],
      ["output_invalid", { choice: "approve", pick: 3 }],
      ["output_invalid", { choice: "approve", pik: 2 }],
      ["output_invalid", { choice: "reject", pick: 2 }],
    ]) {
      expect(await anna.post(`/review/${items[question]}/decision`, body)).toEqual({
        status: 400,
        body: { error: WORDS },
      });
    }
    expect((await anna.decide(items.action_delete, "approve", { openedAt: 1 })).status).toBe(409);
    expect((await anna.get("/review")).rows).toHaveLength(9);
  });

  test("the ledger is found by state, key and id", async () => {
    const [unknown, ...others] = (await guest.get("/effects?state=unknown")).rows;
    expect([unknown.key, others]).toEqual([seed.unknownKey, []]);
    for (const find of [unknown.key, unknown.shortId, unknown.id.slice(0, 6)]) {
      expect((await guest.get(`/effects?find=${find}`)).rows).toEqual([unknown]);
    }
    expect(await guest.get("/effects/digest-1")).toMatchObject({ state: "confirmed", output: '{"id":"msg_101"}' });
  });

  test("a report is one inert file without secrets, and the command saves the same", async () => {
    const reportOf = async (path) => (await guest.send(path)).text();
    const output = await reportOf(`/review/${items.output_invalid}/report?language=zh`);
    const period = await reportOf("/report?range=30d&language=en");
    for (const html of [output, period, await reportOf(`/review/${items.action_send}/report`)]) {
      expect(html).not.toMatch(new RegExp(`<(script|img|link|iframe)|url\\(|@import|${SECRET}|undefined|false`));
    }
    expect(output).toMatch(/候选 2.*<mark>12000<\/mark>.*&lt;script&gt;/s);
    const { totals } = await guest.get("/overview?range=30d");
    expect(totals.saved).toBeGreaterThan(100);
    expect(period).toContain(`>${totals.saved}</span>Turns saved`);

    const file = join(home, "report.html");
    await clawmend(home, ["report", `#${items.output_invalid}`, "--language", "zh", "-o", file]);
    const undated = (html) => html.replace(/<footer>.*/, "");
    expect(undated(readFileSync(file, "utf8"))).toBe(undated(output));
  });

  test("looking again says what was found, and settles the item once the write is there", async () => {
    const unsure = await anna.decide(items.effect_unknown, "look_again");
    expect(unsure.body).toMatchObject({
      item: { status: "open" },
      next: { en: expect.stringMatching(/still not known.*check/) },
    });
    writeFileSync(seed.receiptFile, "tr_42");
    const { body } = await anna.decide(items.effect_unknown, "look_again");
    expect(body).toMatchObject({
      item: { options: [], effect: { state: "confirmed" } },
      next: { zh: expect.stringContaining("tr_42") },
    });
  });

  test.each([
    ["happened", "approve"],
    ["reject", "happened"],
    ["happened", "happened"],
  ])("of %s and %s at once, one stands and the other is told who and when", async (first, second) => {
    const key = `race-${first}-${second}`;
    await clawmend(home, ["run", "--key", key, "--", process.execPath, "-e", "process.exit(1)"]);
    const { reviewItem } = await anna.get(`/effects/${key}`);
    const answers = await Promise.all([anna.decide(reviewItem, first), li.decide(reviewItem, second)]);
    expect(answers.map(({ status }) => status).toSorted()).toEqual([200, 409]);
    const [by, choice, lost] = answers[0].status === 200 ? ["anna", first, answers[1]] : ["李伟", second, answers[0]];
    const { closedBy, closedAt, effect } = await guest.get(`/review/${reviewItem}`);
    const state = { happened: "confirmed", approve: "confirmed_absent", reject: "abandoned" }[choice];
    expect([closedBy, effect.state]).toEqual([by, state]);
    expect(lost.body).toMatchObject({ decided: { by, at: closedAt }, error: { zh: expect.stringContaining(by) } });
  });

  test("an edit is checked, and accepted only if it meets the contract or the owner insists", async () => {
    const id = items.output_invalid;
    const [wrong, right] = [9000, 1200].map((total) => JSON.stringify({ client: "Acme", total, api_key: SECRET }));
    const problems = [{ field: "total", message: WORDS }];
    expect((await anna.post(`/review/${id}/check`, { text: wrong })).body).toEqual({ problems });
    expect((await anna.post(`/review/${id}/check`, { text: right })).body).toEqual({ problems: [] });
    expect(await anna.decide(id, "approve", { text: wrong })).toEqual({
      status: 422,
      body: { error: WORDS, problems },
    });
    const { body } = await anna.decide(id, "approve", { text: wrong, despiteProblems: true });
    expect(body.item).toMatchObject({ status: "approved", closedBy: "anna", sequel: { accepted: wrong } });
    expect((await guest.get(`/review/${id}`)).sequel.accepted).toMatch(/9000.*redacted/);
    const picked = await li.decide(items.output_doubtful, "approve", { pick: 2 });
    expect(picked.body.item.candidates.map(({ isPicked }) => isPicked)).toEqual([false, true]);
  });

  test("a decision in another process reaches every listener", async () => {
    const listeners = [await guest.changes(), await anna.changes()];
    const { openItems, review } = listeners[0].events[0];
    await clawmend(home, ["review", "reject", String(items.action_send)]);
    for (const { events } of listeners) {
      await vi.waitUntil(() => events.at(-1).openItems === openItems - 1, PATIENCE);
      expect(events.at(-1).review).not.toBe(review);
    }
  });

  test("the trash is restored, and replaces nothing", async () => {
    expect((await guest.get("/trash")).rows).toMatchObject([
      { id: seed.trashEntry, paths: [seed.trashedFile], files: 1 },
    ]);
    const restore = () => anna.post(`/trash/${seed.trashEntry}/restore`);
    expect(await restore()).toEqual({ status: 200, body: { message: WORDS } });
    expect(readFileSync(seed.trashedFile, "utf8")).toBe("# 会议纪要\n");
    writeFileSync(seed.trashedFile, "newer");
    expect([(await restore()).status, readFileSync(seed.trashedFile, "utf8")]).toEqual([409, "newer"]);
  });

  test("a repair is undone once", async () => {
    const undoable = async () => (await guest.get("/repairs")).rows.flatMap(({ id, canUndo }) => (canUndo ? id : []));
    expect(await undoable()).toEqual([seed.repair]);
    expect(await anna.post(`/repairs/${seed.repair}/undo`)).toEqual({ status: 200, body: { message: WORDS } });
    expect(readFileSync(seed.configFile, "utf8")).toContain('"inof"');
    expect([await undoable(), (await anna.post(`/repairs/${seed.repair}/undo`)).status]).toEqual([[], 409]);
  });

  test.runIf(ON_POSTGRES)("another host's repair is listed, and cannot be undone here", async () => {
    await using store = await openStore(home);
    const event = { at: Date.now(), host: "far", part: "healer", run: "200101-000000000-abcd", class: "disk-full" };
    await store
      .insertInto("journal")
      .values(["kept", "undone"].map((action) => ({ ...event, action })))
      .execute();
    const elsewhere = (await guest.get("/repairs")).rows.filter(({ host }) => host);
    expect(elsewhere).toMatchObject([{ id: event.run, host: "far", state: "undone", fault: WORDS, canUndo: false }]);
  });

  test("an approved repair is made with no watchdog, even if serve is killed at once", async () => {
    expect((await anna.decide(items.repair_offered, "approve")).status).toBe(200);
    await served.stop("SIGKILL");
    await vi.waitUntil(() => /mode: "local"/.test(readFileSync(seed.configFile, "utf8")), PATIENCE);
    const api = await mounted(home);
    await vi.waitUntil(
      async () => (await api.get(`/review/${items.repair_offered}`)).sequel.state === "done",
      PATIENCE,
    );
    expect((await api.get("/repairs")).rows[0]).toMatchObject({ state: "kept", kind: "assisted", canUndo: true });
  });
});

test("lists give every row once, page by page", async () => {
  const home = temporaryHome();
  await using store = await openStore(home);
  const ids = Array.from({ length: 101 }, (_, at) => 100_000 + at);
  for (const id of ids) {
    await openItem(store, { question: "action_send", subject: "s", evidence: {}, language: "en", tellAt: 0 }, id);
    await writeEvent(store, {
      at: Date.now(),
      part: "relay",
      run: `run-${id}`,
      model: "m",
      action: "answer",
      attempt: 1,
    });
    mkdirSync(join(home, "trash", `20270101-${id}-abcdef.1.1.kept`), { recursive: true });
    mkdirSync(join(home, "repairs", `270101-${id}`), { recursive: true });
    const record = { version: 1, id: `270101-${id}`, finding: {}, fix: { summary: { en: "", zh: "" } }, kept: [] };
    writeFileSync(join(home, "repairs", record.id, "repair.json"), id % 50 === 7 ? "{" : JSON.stringify(record));
  }
  const operation = {
    scope: "",
    task: "",
    intent: "",
    target: "",
    payload_hash: "",
    state: "confirmed",
    host: "",
    detail: "{}",
  };
  await store
    .insertInto("operations")
    .values(ids.map((id) => ({ ...operation, id: `a-b-${id}` })))
    .execute();
  const api = await mounted(home);
  for (const [path, count] of Object.entries({
    "/review": 101,
    "/runs": 101,
    "/trash": 101,
    "/repairs": 99,
    "/effects?state=confirmed": 101,
  })) {
    const listed = (await api.all(path)).map(({ id }) => id);
    expect([path, listed.length, new Set(listed).size]).toEqual([path, count, count]);
    expect(listed).toEqual(listed.toSorted((a, b) => (a < b ? 1 : -1)));
  }
});

test("a broken database is a 503, the page still opens, and the poll runs only while someone listens", async () => {
  const home = temporaryHome();
  const working = createLazyLedger(home);
  onTestFinished(working.close);
  const get = vi.fn(() => Promise.reject(new Error(`no route to postgres://app:${SECRET}@db/app`)));
  const api = await mounted(home, { ledger: { get } });
  for (const answer of [await api.ask("/overview"), await api.ask("/effects"), await api.decide(1, "approve")]) {
    expect(answer).toEqual({ status: 503, body: { error: WORDS } });
    expect(JSON.stringify(answer)).not.toContain(SECRET);
  }
  for (const path of ["/me", "/repairs", "/trash", "/drill"]) expect((await api.ask(path)).status).toBe(200);

  const { events, stop } = await api.changes();
  get.mockImplementation(working.get);
  await vi.waitUntil(() => events.at(-1).review !== events[0].review, PATIENCE);
  stop();
  const isResting = async () => {
    get.mockClear();
    await sleep(700);
    return get.mock.calls.length === 0;
  };
  await vi.waitUntil(isResting, PATIENCE);
});

test("a user of one provider is told what to do next, and the drill's result outlasts a restart", async () => {
  const home = temporaryHome();
  const api = await mounted(home, { upstream: new URL(`https://llm.example.test/v1?key=${SECRET}`) });
  const { events } = await api.changes();
  expect(await api.get("/protection")).toMatchObject({ isChecking: true, parts: [] });
  await vi.waitUntil(() => events.length > 1, PATIENCE);
  const { parts, providers, steps, problems } = await api.get("/protection");
  expect(parts.map(({ part, state }) => `${part} ${state}`).join()).toBe(
    "relay on,effects off,healer off,output partly,notifications off,store on",
  );
  expect([providers, problems]).toEqual([[{ name: "llm.example.test", protected: true }], []]);
  expect(steps).toMatchObject([true, false, false, false, false].map((done) => ({ done, text: WORDS })));
  expect(steps[1].text.en).toContain(`http://127.0.0.1:${api.port}/v1`);

  expect((await api.get("/drill")).state).toBe("never");
  const [first, second] = [await api.post("/drill"), await api.post("/drill")];
  expect([first.body.state, second.body]).toEqual(["running", first.body]);
  // The whole drill takes long, and has tests of its own.
  const record = join(home, "last-drill.json");
  await vi.waitUntil(() => existsSync(record), PATIENCE);
  process.kill(JSON.parse(readFileSync(record, "utf8")).process.pid, "SIGKILL");
  await vi.waitUntil(async () => (await api.get("/drill")).problem === "it was interrupted", PATIENCE);

  const results = [{ name: "reset", passed: true, fired: [] }];
  await recordDrill(home, async () => results);
  expect(await (await mounted(home)).get("/drill")).toMatchObject({ state: "passed", results });
  expect((await api.get("/protection")).steps[2]).toMatchObject({ done: true, action: "drill" });
});

test("an open item's candidates are read once, however often its page asks", async () => {
  const home = temporaryHome();
  await using store = await openStore(home);
  const about = { contract: "c", run: "r", task: "t", language: "en", reason: { en: "", zh: "" } };
  await holdOutput(store, { ...about, candidates: [{ model: "m", text: "long", problems: [] }] });
  const api = await mounted(home);
  const first = await api.get("/review/1");
  await store.updateTable("held_outputs").set({ candidates: "unreadable" }).execute();
  expect([first.candidates[0].text, await api.get("/review/1")]).toEqual(["long", first]);
});
