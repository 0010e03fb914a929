// Two real gateways, stock and after `clawmend setup`, meet the same faults.
// One clock is scaled: the relay races a silent attempt after 10 s, and the stalled turn has a run timeout of 45 s.
// Stock OpenClaw's retries and watchdogs, and the relay's backoff and hold, are the defaults.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { afterAll, beforeAll, describe, test, vi } from "vitest";
import { storePath } from "../src/store/location.ts";
import {
  BIG,
  CHATTY,
  ELSEWHERE,
  planScripts,
  RIGHT_PLAN,
  SMALL,
  STUBBORN,
  TASK,
  WRITER,
  writeContracts,
} from "./support/plans.ts";
import { FALLBACK, FOUR_APIS, mendedScripts, PRIMARY, requestsOf, sharedScripts } from "./support/scenarios.ts";
import { startStage } from "./support/stage.ts";
import { startTelegram } from "./support/telegram.ts";
import { ANSWER, textOf } from "./support/turns.ts";

const ANSWERED = { ok: true, text: ANSWER };
const outage = { on: true };
const eventually = (check) => vi.waitFor(check, { timeout: 90_000, interval: 200 });
let [stock, mended, telegram, blockTelegram, firstJob] = [];

beforeAll(async () => {
  [telegram, blockTelegram] = await Promise.all([startTelegram(), startTelegram()]);
  const accounts = {
    default: { ...telegram.config, streaming: { mode: "partial" } },
    blocks: { ...blockTelegram.config, botToken: "2:test", streaming: { mode: "off", block: { enabled: true } } },
  };
  const scripts = { ...mendedScripts(outage), ...planScripts() };
  const models = Object.fromEntries(
    Object.keys(scripts).map((ref) => [ref, ref === FALLBACK ? { alias: "spare" } : {}]),
  );
  mended = await startStage({
    scripts,
    relay: { stall: { race_after: "10s" } },
    config: {
      agents: { defaults: { model: { primary: PRIMARY, fallbacks: ["spare"] }, models } },
      session: { dmScope: "per-channel-peer" },
      channels: { telegram: { enabled: true, accounts } },
    },
  });
  writeContracts(mended.home);
  [firstJob, stock] = await Promise.all([
    mended.runJob({ model: "mock/sound:cloud" }),
    startStage({ scripts: sharedScripts(outage) }),
  ]);
});

afterAll(() => Promise.all([stock?.close(), mended?.close(), telegram?.close(), blockTelegram?.close()]));

async function history(sessionKey) {
  return mended.gateway.call("chat.history", { sessionKey });
}

/** What the plugin added to the session. */
function causeIn(sessionKey) {
  return eventually(async () => {
    const causes = (await history(sessionKey)).messages.map(textOf).filter((text) => text.startsWith("⚠️ clawmend"));
    if (causes.length !== 1) throw new Error(`${sessionKey} holds ${causes.length} causes`);
    return causes[0];
  });
}

async function writeOnTelegram(bot, chatId, model, message) {
  const key = `agent:main:telegram:${bot === blockTelegram ? "blocks:" : ""}direct:${chatId}`;
  await mended.gateway.call("sessions.patch", { key, model });
  bot.write(chatId, message);
}

test("a cron job that is the first activity after a boot runs", ({ expect }) => {
  expect(firstJob).toMatchObject(ANSWERED);
});

describe.concurrent("side by side with stock", () => {
  test("an outage that outlasts stock's retries, in chat and in cron", async ({ expect }) => {
    const held = [mended.chat({ model: "mock/outage:cloud" }), mended.runJob({ model: "mock/job-outage:cloud" })];
    await eventually(() => expect(mended.requestsTo("mock/job-outage:cloud")).not.toHaveLength(0));
    expect(await stock.chat({ model: "mock/outage:cloud" })).toMatchObject({ ok: false });
    outage.on = false;
    expect(await Promise.all(held)).toMatchObject([ANSWERED, ANSWERED]);
    // One request held each turn: OpenClaw would have reworded a retry of its own.
    for (const model of ["mock/outage:cloud", "mock/job-outage:cloud"]) {
      expect(new Set(mended.requestsTo(model).map(({ text }) => text)).size).toBe(1);
    }
  });

  test("a stall", async ({ expect }) => {
    const turn = { model: "mock/stall:cloud", timeoutMs: 45_000 };
    expect(await Promise.all([stock.chat(turn), mended.chat(turn)])).toMatchObject([{ ok: false }, ANSWERED]);
    await eventually(() => expect(mended.requestsTo(turn.model).map((sent) => sent.cancelled)).toEqual([true, false]));
  });

  test("an answer that ends with no finish reason", async ({ expect }) => {
    const model = "mock/truncated:cloud";
    const secondTurn = (stage) => stage.chat({ model }).then(() => stage.chat({ model }));
    const half = { ok: true, text: expect.stringContaining("never gets to its") };
    expect(await Promise.all([stock, mended].map(secondTurn))).toMatchObject([half, ANSWERED]);
  });

  test("a tool call written as text", async ({ expect }) => {
    const model = "mock/dropped-call:cloud";
    const turns = await Promise.all([stock.chat({ model }), mended.chat({ model })]);
    expect(turns).toMatchObject([
      { ok: true, text: "Let me look at that." },
      { ok: true, text: expect.stringContaining(ANSWER) },
    ]);
    // The repair cost no request: the second one brings the tool's result.
    expect(mended.requestsTo(model)).toHaveLength(2);
    expect(requestsOf(stock, model, "ran-42")).toHaveLength(0);
    expect(requestsOf(mended, model, "ran-42")).toHaveLength(1);
  });

  test("the same failing tool call for ever", async ({ expect }) => {
    const model = "mock/loop:cloud";
    const sessionKey = "agent:main:loop";
    const endless = stock.chat({ model, sessionKey });
    await eventually(() => expect(stock.requestsTo(model).length).toBeGreaterThan(40));
    await stock.gateway.call("chat.abort", { sessionKey });
    await endless;

    expect(await mended.chat({ model, sessionKey })).toMatchObject({ ok: false });
    expect(mended.requestsTo(model).length).toBeLessThanOrEqual(8);
    expect(await causeIn(sessionKey)).toContain("the same tool call");
  });
});

describe.concurrent("with clawmend", () => {
  test.for(FOUR_APIS)("a turn survives three faults in a row on %s", async (provider, { expect }) => {
    const model = `${provider}/shaky:cloud`;
    expect(await mended.chat({ model })).toMatchObject(ANSWERED);
    expect(mended.requestsTo(model)).toHaveLength(4);
  });

  test("a turn goes to its fallback after three tries", async ({ expect }) => {
    const turn = await mended.chat({ message: "case:plain" });
    expect(turn).toMatchObject(ANSWERED);
    expect(requestsOf(mended, PRIMARY, "case:plain")).toHaveLength(3);
    expect(JSON.stringify((await history(turn.sessionKey)).messages)).not.toContain("⚠️ clawmend");
  });

  test("so does a turn that has run a command, and the command is not repeated", async ({ expect }) => {
    expect(await mended.chat({ message: "case:tool" })).toMatchObject(ANSWERED);
    expect(requestsOf(mended, PRIMARY, "case:tool")).toHaveLength(1 + 3);
    expect(requestsOf(mended, FALLBACK, "case:tool")[0].text).toContain("ran-42");
    expect(readFileSync(join(mended.install.home, ".openclaw/workspace/lines.txt"), "utf8")).toBe("once\n");
  });

  test("a session pinned to its model has no fallback, so it is held", async ({ expect }) => {
    expect(await mended.chat({ model: "mock/pinned:cloud", message: "case:pinned" })).toMatchObject(ANSWERED);
    expect(mended.requestsTo("mock/pinned:cloud")).toHaveLength(6);
    expect(requestsOf(mended, FALLBACK, "case:pinned")).toHaveLength(0);
  });

  test("a job goes to a fallback of its own", async ({ expect }) => {
    const job = { model: "mock/job-fallback:cloud", fallbacks: ["mock/sound:cloud"] };
    expect(await mended.runJob(job)).toMatchObject(ANSWERED);
    expect(mended.requestsTo(job.model)).toHaveLength(3);
  });

  test("a job never sees a reply that is cut", async ({ expect }) => {
    expect(await mended.runJob({ model: "mock/job-draft:cloud" })).toMatchObject(ANSWERED);
    const [first, second] = mended.requestsTo("mock/job-draft:cloud");
    expect(second.text).toBe(first.text);
  });

  test("a runaway job is stopped, and not disabled", async ({ expect }) => {
    expect(await mended.runJob({ model: "mock/job-loop:cloud" })).toMatchObject({ ok: false, willRunAgain: true });
    expect(mended.requestsTo("mock/job-loop:cloud")).toHaveLength(2);
  });

  test.for(FOUR_APIS)("web chat is told why the relay gave up on %s", async (provider, { expect }) => {
    const model = `${provider}/hopeless:cloud`;
    const { ok, sessionKey } = await mended.chat({ model });
    expect(ok).toBe(false);
    expect(await causeIn(sessionKey)).toContain(`${model}: the model wrote a tool call as text. Tried 5 times.`);
    expect((await history(sessionKey)).sessionInfo.status).toBe("failed");
    expect(mended.requestsTo(model)).toHaveLength(5);
  });

  test.for([
    ["after a preview", 10, "mock/repeats:cloud", "模型不断重复同一段文字"],
    ["with nothing shown", 11, "mock/mute:cloud", "模型没有给出回答"],
  ])("a channel is told the cause in the user's language, %s", async ([, chatId, model, cause], { expect }) => {
    await writeOnTelegram(telegram, chatId, model, "请帮我总结今天的新闻");
    await eventually(() => expect(telegram.sentTo(chatId).filter(({ text }) => text.includes(cause))).toHaveLength(1));
  });

  test("a channel keeps its previews", async ({ expect }) => {
    await writeOnTelegram(telegram, 12, "mock/slow:cloud", "Please answer slowly.");
    await eventually(() => expect(telegram.sentTo(12).map(({ method }) => method)).toContain("editMessageText"));
  });

  test("a channel that streams blocks gets no block of a reply that is cut", async ({ expect }) => {
    await writeOnTelegram(blockTelegram, 13, "mock/blocks:cloud", "Please answer this.");
    await eventually(() => expect(blockTelegram.sentTo(13).map(({ text }) => text)).toEqual([ANSWER]));
  });
});

describe.concurrent("with a contract", () => {
  const json = async (...args) => (await mended.install.clawmend([...args, "--json"])).stdout;

  const itemOf = (task) =>
    eventually(async () => {
      const rows = inStore("select id, evidence from review_items");
      return rows.find(({ evidence }) => JSON.parse(evidence).task.includes(task)).id;
    });
  const untilDone = (id, expect) =>
    eventually(() => {
      const [{ progress, failure }] = inStore("select progress, failure from held_outputs where item = ?", id);
      expect(failure ?? progress).toBe("done");
    });
  const approve = async (id, text = RIGHT_PLAN.text) =>
    JSON.parse(await json("review", "approve", String(id), "--text", text));
  const written = (name) => readFileSync(join(mended.install.home, ".openclaw/workspace", name), "utf8");

  function inStore(query, ...values) {
    using database = new DatabaseSync(storePath(mended.home), { timeout: 5000 });
    return database.prepare(query).all(...values);
  }

  test("a plan that names K8s and MongoDB is corrected, and the user gets only the right one", async ({ expect }) => {
    const { ok, text, sessionKey } = await mended.chat({ model: BIG, message: TASK });
    expect([ok, text]).toEqual([true, RIGHT_PLAN.text]);
    const shown = mended.gateway.events.filter(({ payload }) => payload?.sessionKey === sessionKey);
    expect(JSON.stringify([shown, await history(sessionKey)])).not.toMatch(/K8s|MongoDB|12,000|Somebody/);

    const journal = await eventually(async () => {
      const lines = (await mended.install.clawmend(["log", "-n", "5000"])).stdout.split("\n");
      const own = lines.filter((line) => line.includes(BIG) || line.includes(SMALL));
      expect(own.at(-1)).toContain("action=answer");
      return own;
    });
    expect(journal.map((line) => /action=(\w+)/.exec(line)[1]).join(" ")).toBe(
      "reject correct ask cross_check reject correct reject switch correct ask cross_check answer",
    );
    expect(journal[1]).toMatch(/prompt=.*K8s.*Docker Compose.*MongoDB.*SQLite/);
  });

  test("a job goes on to a fallback in another protocol, which meets the same contract", async ({ expect }) => {
    const job = { name: "nightly plan A", message: `${TASK} case:handed`, model: STUBBORN, fallbacks: [ELSEWHERE] };
    expect(await mended.runJob(job)).toMatchObject({ ok: true, text: expect.stringContaining("Docker Compose") });
    expect(requestsOf(mended, STUBBORN, "case:handed")).toHaveLength(3);
    expect(mended.requestsTo(ELSEWHERE)[0].text).toContain("failed an automatic check");
  });

  test("a job whose model never gets it right fails, and the owner's edit goes to its target", async ({ expect }) => {
    const delivery = { mode: "announce", channel: "telegram", to: "21" };
    const job = await mended.runJob({
      name: "nightly plan B",
      message: `${TASK} case:held`,
      model: STUBBORN,
      delivery,
    });
    expect([job.ok, requestsOf(mended, STUBBORN, "case:held").length]).toEqual([false, 5]);
    const id = await itemOf("nightly plan B");
    expect(await causeIn(job.sessionKey)).toContain(`clawmend review show ${id}`);

    expect(await approve(id)).toMatchObject({ question: "output_invalid", status: "approved" });
    await untilDone(id, expect);
    expect(telegram.sentTo(21).filter(({ text }) => text.includes("SQLite") && !text.includes("K8s"))).toHaveLength(1);
    expect(requestsOf(mended, STUBBORN, "case:held")).toHaveLength(5);
    expect(requestsOf(mended, STUBBORN, "nothing to do in this run")).toHaveLength(0);
  });

  test("an accepted answer goes to the chat that asked, and attaches no file", async ({ expect }) => {
    await writeOnTelegram(telegram, 22, CHATTY, "Plan it for Telegram.");
    const { sessionKey } = await mended.chat({ model: CHATTY, message: "Plan it for the web." });
    const ids = await Promise.all(["for Telegram", "for the web"].map(itemOf));
    await Promise.all(ids.map((id) => approve(id, `${RIGHT_PLAN.text}\n\nMEDIA:notes.png\n[[reply_to:1]]`)));
    await Promise.all(ids.map((id) => untilDone(id, expect)));
    const inWeb = (await history(sessionKey)).messages.map(textOf);
    for (const texts of [telegram.sentTo(22).map(({ text }) => text), inWeb]) {
      expect(texts.filter((text) => /SQLite.*MEDIA :notes.*reply_to:1/s.test(text))).toHaveLength(1);
    }
  });

  test("a job's accepted call is made in a new run of the job", async ({ expect }) => {
    await mended.runJob({ name: "file plan", message: "Write job-plan.md", model: WRITER });
    const id = await itemOf("file plan");
    await approve(id);
    await untilDone(id, expect);
    expect(written("job-plan.md")).toBe(RIGHT_PLAN.text);
  });

  test("a chat's accepted call is made when the owner sends the words that they were given", async ({ expect }) => {
    const { sessionKey } = await mended.chat({ model: WRITER, message: "Write chat-plan.md" });
    const { next } = await approve(await itemOf("chat-plan.md"));
    expect(await mended.chat({ sessionKey, message: next.split("`")[1] })).toMatchObject({ text: "Finished." });
    expect(written("chat-plan.md")).toBe(RIGHT_PLAN.text);
  });
});

// Alone, since a busy gateway could use up the last seconds before the timeout.
test("a job's hold ends before its timeout, with the true cause, and the job is run again", async ({ expect }) => {
  const job = await mended.runJob({ model: "mock/job-deadline:cloud", timeoutSeconds: 30 });
  expect(job).toMatchObject({ ok: false, willRunAgain: true, text: expect.stringMatching(/overloaded|503/) });
  expect(await causeIn(job.sessionKey)).toContain("the provider is overloaded (HTTP 503)");
});

describe("when clawmend itself fails", () => {
  test("a turn survives the relay's death", async ({ expect }) => {
    const pid = await mended.relayPid();
    const turn = mended.chat({ model: "mock/killed:cloud" });
    await eventually(() => expect(mended.requestsTo("mock/killed:cloud")).toHaveLength(1));
    process.kill(pid, "SIGKILL");
    expect(await turn).toMatchObject(ANSWERED);
    expect(await mended.relayPid()).not.toBe(pid);
  });

  test("an idle relay that dies is started again, so the next job is not skipped", async ({ expect }) => {
    const pid = await mended.relayPid();
    process.kill(pid, "SIGKILL");
    await eventually(async () => expect([pid, undefined]).not.toContain(await mended.relayPid()));
    // A provider that cron has not probed yet, since it remembers a good probe.
    expect(await mended.runJob({ model: "late/sound:cloud" })).toMatchObject(ANSWERED);
  });

  test("turns go on while the database is locked", async ({ expect }) => {
    using database = new DatabaseSync(storePath(mended.home), { timeout: 5000 });
    database.exec("begin exclusive");
    expect(await mended.chat({ model: "mock/sound:cloud" })).toMatchObject(ANSWERED);
    await eventually(() => expect(mended.install.gatewayOutput()).toMatch(/clawmend could not describe.*locked/));
  });
});

test("no prompt and no key reaches the database", ({ expect }) => {
  const stored = ["", "-wal"].map((suffix) => readFileSync(storePath(mended.home) + suffix, "utf8")).join("");
  expect(stored).toContain(FALLBACK);
  expect(stored).not.toMatch(/Please answer|case:|今天的新闻|test-key/);
});

test("drill passes, and sees the gateway's own traffic in the relay", async ({ expect }) => {
  const drill = await mended.install.clawmend(["drill", "--json"]);
  expect(drill.exitCode, drill.all).toBe(0);
  expect(JSON.parse(drill.stdout).results).toContainEqual(expect.objectContaining({ name: "gateway", passed: true }));
});
