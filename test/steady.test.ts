// A store that fails under running processes, a clock that jumps, and the end of `serve`.
import { readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { configSchema } from "../src/config/schema.ts";
import { ask } from "../src/drill/ask.ts";
import { startProvider } from "../src/drill/provider.ts";
import { createLazyLedger } from "../src/effects/ledger.ts";
import { keepPruning } from "../src/effects/prune.ts";
import { runAction } from "../src/effects/run/run.ts";
import { sweep } from "../src/effects/upkeep.ts";
import { createJournal } from "../src/journal/journal.ts";
import { startRelay } from "../src/relay/server.ts";
import { doubtedMs } from "../src/store/doubted-time.ts";
import { createLazyStore } from "../src/store/lazy-store.ts";
import { storePath } from "../src/store/location.ts";
import { openStore } from "../src/store/store.ts";
import { DAY_MS, HOUR_MS } from "../src/system/time.ts";
import { serve, temporaryHome } from "./support/cli.ts";
import { startHost } from "./support/plugin-host.ts";
import { garble } from "./support/sqlite-damage.ts";

const QUESTION = { protocol: "chat", model: "m" };
const ANSWER = { text: "It says: buy milk, and then some bread to go with it." };
const POST = "curl -d hi https://api.test/notes";
const EVENT = { part: "relay", at: 1, run: "r", model: "m", action: "answer" };

/** Returns whether the action was taken. */
async function sendOnce(home, outcome = { is: "confirmed" }, options = {}) {
  const action = { payload: "hi", summary: "send", attempt: async () => ({ outcome }), restore: () => undefined };
  return (await runAction(action, { key: "k", home, ...options })).ran;
}

function lazyStoreOf(home) {
  const store = createLazyStore(home);
  onTestFinished(store.close);
  return store;
}

describe.skipIf(process.platform === "win32")("a store that is deleted", () => {
  test.for([[""], ["", "-wal", "-shm"]])("is put back by whoever has it open (%#)", async (endings) => {
    const home = temporaryHome();
    const [first, second] = [lazyStoreOf(home), lazyStoreOf(home)];
    await Promise.all([first.get(), sendOnce(home)]);
    await second.get();
    for (const ending of endings) rmSync(storePath(home) + ending);
    for (const store of [first, second]) {
      const journal = createJournal(store, expect.unreachable);
      journal.record(EVENT);
      await journal.flush();
    }
    expect(await sendOnce(home)).toBe(false);
    await using store = await openStore(home);
    expect(await store.selectFrom("journal").selectAll().where("run", "=", "r").execute()).toHaveLength(2);
  });

  test("lets no retry of the plugin's repeat a write", async () => {
    await using host = await startHost();
    const run = await host.startRun();
    expect(await run.exec(POST, { error: "Aborted", details: {} })).toBe("ran");
    await vi.waitUntil(async () => (await host.states())[0] === "unknown", 10_000);
    rmSync(storePath(host.home));
    expect(await run.exec(POST)).toMatch(/unknown|may have/);
    expect(await run.exec(`${POST}/other`)).toBe("ran");
  });

  test("and made anew by another is the one that everybody uses", async () => {
    const home = temporaryHome();
    const store = lazyStoreOf(home);
    await store.get();
    rmSync(storePath(home));
    expect(await sendOnce(home)).toBe(true);
    expect(await (await store.get()).selectFrom("operations").select("id").execute()).toHaveLength(1);
  });
});

test("damage in mid-run names the way out, and that needs no restart", async () => {
  const home = temporaryHome();
  await sendOnce(home);
  const [store, warn] = [lazyStoreOf(home), vi.fn()];
  garble(storePath(home), "journal");
  const journal = createJournal(store, warn);
  journal.record(EVENT);
  await journal.flush();
  expect(warn.mock.calls).toEqual([[expect.stringMatching(/malformed\. .* move .*clawmend\.sqlite away/)]]);
  renameSync(storePath(home), join(home, "damaged"));
  await journal.flush();
  expect(journal.error()).toBeUndefined();
  expect(readdirSync(home).filter((name) => /\.\d+$/.test(name))).toEqual([]);
});

test("under a lock, failed turns wait for one try at the journal and not for one each", async () => {
  const home = temporaryHome();
  const store = lazyStoreOf(home);
  await store.get();
  using locker = new DatabaseSync(storePath(home));
  locker.exec("begin immediate");
  const get = vi.spyOn(store, "get");
  const journal = createJournal(store, () => {});
  journal.record(EVENT);
  await Promise.all(Array.from({ length: 20 }, journal.flush));
  expect(get).toHaveBeenCalledOnce();
});

describe("a clock that jumps", () => {
  const YEAR_MS = 365 * DAY_MS;
  const UNKNOWN = { is: "unknown", reason: "no answer" };
  function jump(ms) {
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + ms, shouldAdvanceTime: true });
    onTestFinished(() => vi.useRealTimers());
  }
  function lazyLedgerOf(home) {
    const ledger = createLazyLedger(home);
    onTestFinished(ledger.close);
    return ledger;
  }

  test.for([3 * HOUR_MS, 5 * YEAR_MS])("ahead by %i ms does not end the settling time", async (ms) => {
    const [home, options] = [temporaryHome(), { check: () => "absent", settleMs: HOUR_MS }];
    await sendOnce(home, UNKNOWN, options);
    jump(ms);
    expect(await sendOnce(home, UNKNOWN, options)).toBe(false);
  });

  test.for([3 * HOUR_MS, 5 * YEAR_MS])("back by %i ms does not put off a look-up or its verdict", async (ms) => {
    const home = temporaryHome();
    await sendOnce(home, UNKNOWN, { check: "exit 1" });
    jump(-ms);
    const ledger = await lazyLedgerOf(home).get();
    await sweep(ledger);
    const { due_at } = await ledger.store.selectFrom("operations").select("due_at").executeTakeFirst();
    expect(due_at).toBeLessThan(Date.now() + HOUR_MS);
    expect(await sendOnce(home, UNKNOWN, { check: () => "absent", settleMs: 0 })).toBe(true);
  });

  test("ahead by years leaves the ledger's history", async () => {
    const home = temporaryHome();
    const ledger = lazyLedgerOf(home);
    async function eventsAfterPruning() {
      const stop = new AbortController();
      const pruning = keepPruning({ ledger, keepDays: () => 30, warn: expect.unreachable, signal: stop.signal });
      stop.abort();
      await pruning;
      return (await (await ledger.get()).store.selectFrom("journal").select("id").execute()).length;
    }
    await sendOnce(home);
    const before = await eventsAfterPruning();
    jump(5 * YEAR_MS);
    expect(await eventsAfterPruning()).toBe(before);
    jump(8 * DAY_MS);
    expect(await eventsAfterPruning()).toBe(0);
  });

  test("is doubted until it has lasted a week, also on its way back from 1970", () => {
    const home = temporaryHome();
    const days = [100, 102, 900, 906, 103, 110, 117, 0, 118];
    expect(days.map((day) => doubtedMs(home, day * DAY_MS) / DAY_MS)).toEqual([0, 0, 798, 804, 0, 7, 0, 0, 118]);
  });
});

describe("when the relay is stopped", () => {
  test("a stream and a held turn are seen to their ends", async () => {
    const stopped = Promise.withResolvers();
    let isBack = false;
    const provider = await startProvider((exchange) => {
      if (exchange.model === "held") return isBack ? ANSWER : "status-503";
      return async () => {
        const { opening, content, closing } = exchange.frames(ANSWER);
        await exchange.write([...opening, ...content]);
        await stopped.promise;
        exchange.response.end(closing.join(""));
      };
    });
    onTestFinished(provider.stop);
    const relay = await serve(temporaryHome(), ["--upstream", provider.origin]);
    const asked = ["held", "streamed"].map((model) => ask(relay.origin, { ...QUESTION, model }));
    await vi.waitUntil(() => new Set(provider.exchanges.map(({ model }) => model)).size === 2, 20_000);
    const exited = relay.stop();
    await vi.waitUntil(() => fetch(relay.origin).then(() => false, Boolean), 20_000);
    isBack = true;
    stopped.resolve();
    for (const heard of await Promise.all(asked)) expect(heard).toMatchObject({ status: 200, broken: false });
    expect((await exited).exitCode).toBe(0);
  });

  test("one that outlasts the drain is broken, never ended, and its provider is let go", async () => {
    const provider = await startProvider((exchange) => (exchange.streamed ? "silence-in-text" : "no-answer"));
    onTestFinished(provider.stop);
    const [config, upstream] = [configSchema.parse({}), new URL(provider.origin)];
    const relay = await startRelay({ home: temporaryHome(), port: 0, config: () => config, upstream, warn() {} });
    const [origin, shown] = [`http://127.0.0.1:${relay.port}`, Promise.withResolvers()];
    const streamed = ask(origin, { ...QUESTION, onText: shown.resolve });
    const held = ask(origin, { ...QUESTION, stream: false }).catch(({ code }) => code);
    await Promise.all([shown.promise, vi.waitUntil(() => provider.exchanges.length === 2, 20_000)]);
    await relay.close(20);
    expect([(await streamed).broken, await held]).toEqual([true, "UND_ERR_SOCKET"]);
    await vi.waitUntil(() => provider.exchanges.every(({ cancelled }) => cancelled), 20_000);
  });
});
