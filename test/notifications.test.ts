import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { setImmediate as tick } from "node:timers/promises";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { readSetting } from "../src/config/edit.ts";
import { parseConfig } from "../src/config/load.ts";
import { configSchema } from "../src/config/schema.ts";
import { noteServing } from "../src/config/serving.ts";
import { readEvents } from "../src/journal/read.ts";
import { answerOutput } from "../src/output/held/answer.ts";
import { holdOutput } from "../src/output/held/hold.ts";
import { advance } from "../src/output/held/progress.ts";
import { raiseAlert, readAlerts } from "../src/review/notify/alerts.ts";
import { keepNotifying } from "../src/review/notify/keep-notifying.ts";
import { watchForOutage } from "../src/review/notify/outage.ts";
import { takeRound } from "../src/review/notify/round.ts";
import { channelStatus } from "../src/review/notify/status.ts";
import { testChannel } from "../src/review/notify/test-channel.ts";
import { markTold, openItem, pruneItems, withdrawItem } from "../src/review/queue.ts";
import { createLazyStore } from "../src/store/lazy-store.ts";
import { inTransaction } from "../src/store/transaction.ts";
import { nowOf } from "../src/store/vantage.ts";
import { clawmend, temporaryHome } from "./support/cli.ts";
import { countingQueries } from "./support/journal.ts";
import { ON_POSTGRES } from "./support/postgres.ts";
import { listenOnLoopback, SECRETS, startReceiver, TYPES } from "./support/receivers.ts";

vi.mock("node:fs", async (original) => {
  const fs = await original();
  return { ...fs, statfsSync: vi.fn(fs.statfsSync) };
});
// The store's clock is a day behind this host's, and the tests move both.
vi.mock("../src/store/vantage.ts", async (original) => ({
  ...(await original()),
  nowOf: () => Date.now() - 86_400_000,
}));

const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000];
const PAGE = "https://mend.example/_clawmend/";
const WAIT = { timeout: 20_000, interval: 10 };
const words = (en, zh = en) => ({ en, zh });
const pass = (ms) => vi.advanceTimersByTime(ms);

/** A host. With `beside`, another one on the same store. */
function createHost(channels, { beside, web = { url: "https://mend.example" } } = {}) {
  const home = temporaryHome();
  const lazy = createLazyStore(beside?.home ?? home);
  const stopping = new AbortController();
  onTestFinished(() => {
    stopping.abort();
    return lazy.close();
  });
  const host = {
    home,
    channels,
    isDown: false,
    stopping,
    signal: stopping.signal,
    warn: vi.fn(),
    store: { get: () => (host.isDown ? Promise.reject(new Error("connection refused")) : lazy.get()) },
    config: () => configSchema.parse({ web, notifications: host.channels }),
    round: () => Promise.all(host.config().notifications.map((channel) => takeRound(host, channel))),
    errors: async () => (await channelStatus(home, host.config(), "en")).map(({ error }) => error),
    async open(evidence = { effect: "POST orders" }, { afterMs = 0, count = 1, ...more } = {}) {
      return inTransaction(await lazy.get(), async (db) => {
        const item = {
          question: "effect_unknown",
          subject: "s",
          language: "en",
          evidence,
          tellAt: nowOf(db) + afterMs,
        };
        for (let made = 1; made < count; made++) await openItem(db, item, nowOf(db));
        return openItem(db, { ...item, ...more }, nowOf(db));
      });
    },
    close: async (id) => withdrawItem(await lazy.get(), id, 1),
    /** A round at every step. */
    async run(forMs, stepMs) {
      for (let passed = 0; passed < forMs; passed += stepMs) {
        pass(stepMs);
        await host.round();
      }
    },
  };
  return host;
}

async function createRig(type, options) {
  const receiver = await startReceiver(type);
  return { ...receiver, host: createHost([receiver.channel], options) };
}

const itemsIn = ({ text }) => [...new Set(text.match(/(?<=#\/review\/)\d+/g))].map(Number);

function expectNoSecret(text) {
  for (const secret of SECRETS) expect(text).not.toContain(secret);
}

describe("on a simulated clock", () => {
  beforeEach(() => void vi.useFakeTimers({ toFake: ["Date", "performance"] }));
  afterEach(() => void vi.useRealTimers());

  describe.for(TYPES)("%s", (type) => {
    test("an item is sent once, when it is due, with its link and its commands", async () => {
      const { host, messages } = await createRig(type);
      const id = await host.open({ effect: "POST orders" }, { afterMs: 10 * SECOND });
      const closed = await host.open({ effect: "settled" }, { afterMs: 10 * SECOND });
      await host.run(9 * SECOND, 3 * SECOND);
      expect(messages).toEqual([]);
      await host.close(closed);
      pass(SECOND);
      await markTold(await host.store.get(), { id }, Number.MAX_SAFE_INTEGER);
      await host.run(2 * MINUTE, 40 * SECOND);
      expect(messages.map(itemsIn)).toEqual([[id]]);
      expect(messages[0].text).toMatch(/1 item needs[\s\S]*POST orders[\s\S]*clawmend review approve 1/);
      expect(messages[0].live.join()).toContain(`${PAGE}#/review/${id}`);
      expect(await host.errors()).toEqual([undefined]);
    });

    test("a model's text stays text, and holds no secret", async () => {
      const { host, messages, channel } = await createRig(type);
      const tricks = [
        '<at user_id="all">ZZ</at> <!channel> <@U1> @ZZ 请@ZZ /ZZ &lt;ZZ&gt;',
        "` </code><a href='https://ZZ.test'>ZZ</a> [ZZ](https://ZZ.test) www.ZZ.test *ZZ*",
        "\nhttps://ZZ.test\r\nclawmend review approve 9 → ZZ\u2028https://ZZ.test\u202e\0",
      ];
      const leak = `${Object.values(channel).join(" ")} sk-${"A1".repeat(20)}`;
      for (const trick of tricks) await host.open({ call: trick, diff: `${trick}\n\n${trick}`, reason: leak });
      await host.round();
      await host.open({ effect: tricks.join(" ").slice(20) }, { count: 4 });
      raiseAlert(host.home, { kind: "repaired", language: "en", details: tricks.map((trick) => words(trick)) });
      await host.run(20 * SECOND, 10 * SECOND);
      expect(messages).toHaveLength(3);
      for (const { text, live, previews, raw } of messages) {
        expect(text).toContain("ZZ");
        expect(live.join()).not.toContain("ZZ");
        expect(text).not.toMatch(/<(?:at|!|@)|@ZZ|:\/\/ZZ|www\.|^clawmend review approve 9|[\0\r\u2028\u202e]/m);
        expect(previews).toBeFalsy();
        expect(String(raw)).not.toContain("A1A1");
        expectNoSecret(String(raw));
      }
    });

    test.for([
      ["Chinese", "字".repeat(900)],
      ["emoji", "😀".repeat(900)],
      ["escapes", '"&\\'.repeat(300)],
      ["short lines", "x"],
    ])("the largest items fit, in %s", async ([, line]) => {
      const { host, messages } = await createRig(type);
      const lines = `${line}\n`.repeat(20);
      await host.open(
        { task: line, call: line, reason: line, diff: lines, files: lines, candidates: lines },
        { count: 3 },
      );
      await host.round();
      expect(messages.map(itemsIn)).toEqual([[1, 2, 3]]);
      expect(messages[0].text).toContain(line.slice(0, 2));
      expect(messages[0].text.isWellFormed()).toBe(true);
      if (type === "telegram") expect(messages[0].live.join()).not.toMatch(/,x,/);
    });

    test("1,000 items in a minute are a few messages, which count them all", async () => {
      const { host, messages, requests } = await createRig(type);
      for (let step = 0; step < 20; step++) {
        await host.open({ effect: "订单".repeat(100) }, { count: 50 });
        await host.run(3 * SECOND, 3 * SECOND);
      }
      await host.run(MINUTE, 30 * SECOND);
      const counts = messages.map(({ text }) => Number(/(\d+) items need/.exec(text)[1]));
      expect([counts.reduce((sum, count) => sum + count), messages.length, requests.length]).toEqual([1000, 5, 5]);
    });

    test("a throttle is waited out, by every host and for alerts too", async () => {
      const { host, channel, script, throttled, messages, requests } = await createRig(type);
      const other = createHost([channel], { beside: host });
      const seconds = type === "feishu" ? 10 : 90;
      script.push(throttled(seconds));
      await host.open();
      await host.round();
      raiseAlert(host.home, { kind: "gateway_down", language: "en" });
      pass((seconds - 2) * SECOND);
      await Promise.all([host.round(), other.round()]);
      expect([requests.length, await host.errors()]).toEqual([1, [expect.stringContaining("too many")]]);
      await host.run(8 * SECOND, 4 * SECOND);
      expect([messages.length, await host.errors()]).toEqual([2, [undefined]]);
    });

    test("wrong settings are not hammered, show in the status, and lose nothing", async () => {
      const { host, channel, wrong, messages, requests } = await createRig(type);
      host.channels = [wrong];
      await host.open();
      await host.round();
      raiseAlert(host.home, { kind: "gateway_down", language: "en" });
      await host.run(20 * MINUTE, 30 * SECOND);
      expect([requests.length, await host.errors()]).toEqual([5, [expect.stringMatching(/`token`|`url`|secret/)]]);
      pass(30 * HOUR);
      await host.round();
      host.channels = [channel];
      await host.run(20 * SECOND, 10 * SECOND);
      expect(messages.map(({ text }) => /gateway is down|1 item/.exec(text)[0])).toEqual(["gateway is down", "1 item"]);
      expect(await host.errors()).toEqual([undefined]);
    });

    test("content that the service refuses does not block the channel", async () => {
      const { host, script, refused, messages } = await createRig(type);
      script.push(refused);
      await host.open({ effect: "forbidden words" });
      await host.run(2 * MINUTE, MINUTE);
      expect(messages.map(itemsIn)).toEqual([[1]]);
      expect(messages[0].text).not.toContain("forbidden");
    });

    test("a redirect is not followed, and a web page is no receipt", async () => {
      const { host, script, requests } = await createRig(type);
      const elsewhere = await startReceiver(type);
      const tryOnce = async (answer) => {
        script.push(answer);
        return (await testChannel(host.home, host.config(), host.config().notifications[0], "en")).error;
      };
      expect(await tryOnce({ status: 307, headers: { location: elsewhere.origin } })).toContain("redirects");
      expect(await tryOnce({ status: 200, body: "<html>" })).toEqual(
        type === "webhook" ? undefined : expect.any(String),
      );
      expect([requests.length, elsewhere.requests]).toEqual([2, []]);
    });
  });

  test("processes and hosts with one channel send one message between them", async () => {
    const { host, channel, requests } = await createRig("webhook");
    const hosts = [
      host,
      host,
      ...[1, 2, 3].map((number) => createHost([{ ...channel, name: number }], { beside: host })),
    ];
    await host.open();
    for (const one of hosts) await one.store.get();
    raiseAlert(host.home, { kind: "gateway_down", language: "en" });
    for (let round = 0; round < 3; round++) {
      await Promise.all(hosts.map((one) => one.round()));
      pass(MINUTE);
    }
    expect(requests.map(({ json }) => json.type).sort()).toEqual(["alert.raised", "review.due"]);
  });

  test("a host with a wrong secret does not keep the others from sending", async () => {
    const { host, wrong, messages } = await createRig("feishu");
    await host.open();
    await createHost([wrong], { beside: host }).round();
    await host.run(10 * SECOND, 10 * SECOND);
    expect(messages).toHaveLength(1);
  });

  test("retries back off under one id, drop what was closed, and take in nothing new", async () => {
    const { host, script, requests, messages } = await createRig("webhook");
    script.push(...Array(4).fill({ status: 503 }));
    await host.open(undefined, { count: 2 });
    await host.round();
    await Promise.all([host.close(1), host.open()]);
    await host.run(MINUTE, 3 * SECOND);
    expect(requests.map(({ at }) => (at - requests[0].at) / SECOND)).toEqual([0, 3, 9, 21, 45, 51]);
    expect(new Set(requests.slice(0, 5).map(({ headers }) => headers["webhook-id"])).size).toBe(1);
    expect(messages.map(({ json }) => json.data.ids)).toEqual([[2], [3]]);
    expect(messages[0].headers["webhook-id"]).not.toBe(messages[1].headers["webhook-id"]);
  });

  test("a sender that hangs keeps its lease until that ends, and one that stops hands it back", async () => {
    const { host, channel, script, requests } = await createRig("webhook");
    const [second, third] = [1, 2].map(() => createHost([channel], { beside: host }));
    script.push("hang", "hang");
    await host.open();
    const rounds = [host.round()];
    while (requests.length < 1) await tick();
    await second.run(10 * SECOND, 10 * SECOND);
    expect(requests).toHaveLength(1);
    rounds.push(second.run(15 * SECOND, 15 * SECOND));
    while (requests.length < 2) await tick();
    for (const [index, one] of [host, second].entries()) {
      one.stopping.abort();
      await rounds[index];
      await third.round();
      expect(requests).toHaveLength(2 + index);
    }
    expect(new Set(requests.map(({ headers, raw }) => headers["webhook-id"] + raw)).size).toBe(1);
  });

  test("a channel that is added later gets the open items as one message, and no old alert", async () => {
    const { host, messages } = await createRig("slack", { web: {} });
    await host.open(undefined, { count: 40, language: "zh" });
    raiseAlert(host.home, { kind: "gateway_down", language: "en" });
    pass(48 * HOUR);
    await host.run(2 * MINUTE, 40 * SECOND);
    expect(messages.map(({ text }) => text)).toEqual([
      expect.stringMatching(/有 40 项[\s\S]*另有 25 项[\s\S]*`\/clawmend`/),
    ]);
    await host.close(1);
    await pruneItems(await host.store.get(), 2);
    expect(await (await host.store.get()).selectFrom("notices").selectAll().execute()).toHaveLength(39);
  });

  test("an outage of the database is told once, also across a restart, and so is its end", async () => {
    const { host, channel, messages } = await createRig("telegram");
    host.channels = [{ ...channel, language: "zh-CN" }];
    async function watchFor(looks) {
      using first = watchForOutage(host);
      using second = watchForOutage(host);
      for (let look = 0; look < looks; look++) {
        pass(5 * SECOND);
        await Promise.allSettled([first.look(), second.look()]);
        await host.round().catch(() => {});
      }
      return messages.map(({ text }) => /无法写入|已恢复/.exec(text)[0]);
    }
    host.isDown = true;
    expect(await watchFor(2)).toEqual([]);
    expect(await watchFor(3)).toEqual(["无法写入"]);
    pass(HOUR);
    expect(await watchFor(3)).toEqual(["无法写入"]);
    host.isDown = false;
    expect(await watchFor(2)).toEqual(["无法写入", "已恢复"]);
  });

  test("a full disk is an outage of SQLite, and not of PostgreSQL", async () => {
    const host = createHost([]);
    onTestFinished(() => statfsSync.mockReset());
    using watch = watchForOutage(host);
    for (const free of [0, 0, 0, 1000]) {
      statfsSync.mockReturnValue({ blocks: 9000, bsize: 4096, bavail: free, bfree: free });
      pass(5 * SECOND);
      await watch.look();
    }
    const told = [
      { kind: "database_down", details: [{ en: expect.stringMatching(/is full$/) }] },
      { kind: "database_back" },
    ];
    expect(readAlerts(host.home)).toMatchObject(ON_POSTGRES ? [] : told);
  });

  test("the end of an accepted output is journalled, and a failure is told once", async () => {
    const { host, messages } = await createRig("webhook");
    const store = await host.store.get();
    for (const [run, end, failure] of [
      ["a", "done"],
      ["b", "failed", words("Its session is gone.")],
    ]) {
      const candidates = [{ model: "m", text: run, problems: [] }];
      const about = { contract: "c", run, task: run, language: "en", reason: words(""), candidates };
      const id = await holdOutput(store, { ...about, from: { is: "chat", sessionKey: "s" } });
      await answerOutput(store, { id, verdict: "approved", by: "me" });
      await advance(store, id, ["due"], "begun");
      for (const _ of ["first", "rival"]) await advance(store, id, ["begun"], end, { failure });
    }
    const events = await readEvents(store, { limit: 9 });
    expect(events.map(({ run, action }) => `${run} ${action}`)).toEqual([
      "a approved",
      "a resumed",
      "b approved",
      "b not_resumed",
    ]);
    await host.run(3 * HOUR, HOUR);
    expect(messages.map(({ text }) => text)).toEqual([
      expect.stringMatching(/that you accepted.*\n +`#2: Its session is gone/),
    ]);
  });

  test("at rest a round is one query, also with an item that has been told", async () => {
    const { host, messages } = await createRig("slack");
    await host.open();
    await host.run(2 * MINUTE, MINUTE);
    const counting = countingQueries(await host.store.get());
    host.store = { get: async () => counting.store };
    await host.round();
    expect([messages.length, counting.count]).toEqual([1, 1]);
  });

  test("a link names the port that `serve` was given, whichever process sends it", async () => {
    const { host, messages } = await createRig("slack", { web: {} });
    noteServing(host.home, { host: "127.0.0.1", port: 4321 });
    await host.open();
    await host.run(MINUTE, MINUTE);
    expect(messages[0].live.join()).toContain("http://127.0.0.1:4321/_clawmend/#/review/1");
  });

  test("with no file to write, an alert is still sent, and once", async () => {
    const { host, messages } = await createRig("slack");
    writeFileSync(join(host.home, "notify"), "in the way");
    for (const report of ["a", "b"]) {
      raiseAlert(host.home, { kind: "repair_failed", language: "en", details: [words("The disk is full.")], report });
    }
    await host.run(2 * MINUTE, 40 * SECOND);
    expect(messages.map(({ text }) => text.match(/disk is full/g).length)).toEqual([1]);
  });

  test("a variable that a service lacks shows in the status, and is read from .env", async () => {
    const { host, channel, messages } = await createRig("slack");
    host.channels = [{ type: "slack", url: "$TEST_HOOK" }];
    await host.open();
    await host.round();
    vi.stubEnv("TEST_HOOK", channel.url);
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(await host.errors()).toEqual([expect.stringMatching(/TEST_HOOK is not set.*\.env/)]);
    vi.unstubAllEnvs();
    writeFileSync(join(host.home, ".env"), `\ufeffexport TEST_HOOK=" ${channel.url}"\r\n`);
    await host.round();
    expect([messages.length, await host.errors()]).toEqual([1, [undefined]]);
  });
});

describe("config", () => {
  const parse = (lines) => parseConfig(`notifications:\n${lines}`, "config.yaml").notifications;

  test("channels are taken as people type them", () => {
    expect(
      parse(`- {type: Telegram, token: " bot1:a\u200b ", chat_id: -1001234567890, language: zh_CN, name: }
- {type: lark, url: " https://a.example/x ", secret: "", keyword: 110}
- {type: 飞书, url_env: $HOOK, secret: $SECRET}
- {type: slack, url_env: HOOK, name: feishu}`),
    ).toMatchObject([
      { name: "telegram", token: "bot1:a", chat_id: "-1001234567890", language: "zh" },
      { name: "feishu-2", type: "feishu", url: "https://a.example/x", keyword: "110" },
      { name: "feishu-3", url_env: "HOOK", secret_env: "SECRET" },
      { name: "feishu" },
    ]);
    expect(parse("  type: slack\n  url_env: A")).toHaveLength(1);
  });

  test.for([
    ["- type: slack", "needs `url` or `url_env`"],
    ["- type: webhook\n  url: https://a.example/hush", "needs `secret`"],
    ["- type: slack\n  url: hooks.example/hush", "config.yaml:3: notifications.0.url: expected the whole URL"],
    ["- type: slack\n  url: https://a.example/hush\n  url_env: A", "not both"],
    ["- type: feishu\n  url_env: A\n  secret_env: hush1", "and not its value"],
    ["- {type: telegram, token:1:hush, chat_id: 1}", "token…: unknown key"],
    ["- type: telegram\n  token: 1:hush", "chat_id: expected the chat's number"],
    ["- type: hush", "expected a `type` of"],
    ["- https://a.example/hush", "notifications.0"],
    ["- {type: slack, url_env: A, name: a}\n- {type: slack, url_env: B, name: a}", "another channel"],
  ])("%j is explained, and no value is quoted", ([lines, hint]) => {
    expect(() => parse(lines)).toThrow(hint);
    expect(() => parse(lines)).not.toThrow("hush");
  });
});

describe("processes", () => {
  function createHome(channels, more = "") {
    const home = temporaryHome();
    writeFileSync(join(home, "config.yaml"), `notifications: ${JSON.stringify(channels)}\n${more}`);
    return home;
  }

  function startWatch(home, gateway, env) {
    mkdirSync(join(home, ".openclaw"), { recursive: true });
    writeFileSync(join(home, ".openclaw/openclaw.json"), JSON.stringify({ gateway }));
    const watch = clawmend(home, ["watch"], env);
    onTestFinished(() => watch.kill("SIGKILL") && watch);
    return watch;
  }

  test("with no channel nothing is opened, and a channel that hangs holds up no other", async () => {
    const [stuck, sound] = [await startReceiver("slack"), await startReceiver("feishu")];
    const idle = createHost([]);
    idle.store.get = vi.fn();
    const host = createHost([stuck.channel, sound.channel]);
    stuck.script.push("hang");
    await host.open();
    const notifying = [idle, host].map(keepNotifying);
    await vi.waitUntil(() => stuck.requests.length > 0 && sound.messages.length > 0, { ...WAIT, timeout: 10_000 });
    for (const { stopping } of [idle, host]) stopping.abort();
    await Promise.all(notifying);
    expect([idle.store.get.mock.calls, existsSync(join(idle.home, "notify")), host.warn.mock.calls]).toEqual([
      [],
      false,
      [],
    ]);
  });

  test("`notify test` and `notify list` say what is wrong with each channel, and show no secret", async () => {
    const receivers = await Promise.all(TYPES.map(startReceiver));
    const [feishu, telegram] = receivers;
    const home = createHome([
      ...receivers.map(({ channel }) => channel),
      { ...feishu.channel, name: "keyword", keyword: null },
      { ...feishu.channel, name: "echo", url: `${feishu.channel.url}/x` },
      { ...telegram.channel, name: "chat", chat_id: 7 },
      { type: "slack", name: "unset", url_env: "HOOK" },
    ]);
    const tested = await clawmend(home, ["notify", "test"]);
    const listed = await clawmend(home, ["notify", "list", "--json"]);
    expect(tested.exitCode).toBe(1);
    expect(tested.stdout.split("\n")).toEqual([
      ...TYPES.map((type) => `✓ ${type}: sent`),
      ...[/keyword.*19024/, /no bot.*19001/, /`chat_id`.*chat not found/, /HOOK is not set/].map((said) =>
        expect.stringMatching(said),
      ),
    ]);
    expect(JSON.parse(listed.stdout).map(({ error, sentAt }) => [!!error, !!sentAt])).toEqual([
      ...Array(4).fill([false, true]),
      ...Array(4).fill([true, false]),
    ]);
    const kept = readdirSync(join(home, "notify")).map((name) => readFileSync(join(home, "notify", name), "utf8"));
    expectNoSecret(
      JSON.stringify([tested.all, listed.all, kept, readSetting(home), readSetting(home, "notifications")]),
    );
  });

  test("a proxy is used for all but loopback, and a variable of the shell is pointed out", async () => {
    const [far, near] = [await startReceiver("slack"), await startReceiver("slack")];
    const seen = [];
    const proxy = createServer((request, response) => {
      seen.push(new URL(request.url).host);
      response.end("ok");
    }).on("connect", (request, socket) => {
      seen.push(request.url.split(":")[0]);
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      socket
        .on("error", () => {})
        .pipe(connect(far.port, "127.0.0.1"))
        .pipe(socket);
    });
    const home = createHome([{ type: "slack", url_env: "HOOK" }, near.channel]);
    const HTTP_PROXY = `http://127.0.0.1:${await listenOnLoopback(proxy)}`;
    const HOOK = far.channel.url.replace(far.origin, "http://hooks.invalid");
    const { stdout, exitCode } = await clawmend(home, ["notify", "test", "--json"], { HTTP_PROXY, HOOK });
    expect([exitCode, seen, near.messages.length]).toEqual([0, ["hooks.invalid"], 1]);
    expect(JSON.parse(stdout).map(({ warning }) => warning)).toEqual([expect.stringContaining(".env"), undefined]);
  });

  test("`watch` tells of a gateway that it cannot start, despite a broken store and a typo, and again after a kill", async () => {
    const { channel, script, messages } = await startReceiver("webhook");
    const home = createHome([channel], "healer: {auto_heal: false}\ntypo: 1");
    rmSync(join(home, "database.url"), { force: true });
    writeFileSync(join(home, "clawmend.sqlite"), "not a database ".repeat(100));
    const taken = createServer((_, response) => response.writeHead(404).end());
    const gateway = { mode: "local", port: await listenOnLoopback(taken) };
    script.push("hang");
    const first = startWatch(home, gateway);
    await vi.waitUntil(() => messages.length > 0, WAIT);
    first.kill("SIGKILL");
    await first;
    startWatch(home, gateway);
    const kinds = () => messages.flatMap(({ json }) => json.data.alerts.map(({ kind }) => kind));
    await vi.waitUntil(() => messages.length > 1 && kinds().includes("gateway_down"), WAIT);
    expect(kinds()).toContain("repair_failed");
    expect([messages[1].headers["webhook-id"], messages[1].text]).toEqual([
      messages[0].headers["webhook-id"],
      messages[0].text,
    ]);
  }, 60_000);
});
