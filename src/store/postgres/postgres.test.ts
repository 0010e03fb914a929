import { sql } from "kysely";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { homeOn } from "../../../test/support/cli.ts";
import { query, sharedDatabase, startPostgres } from "../../../test/support/postgres.ts";
import { isCommit, lineTo } from "../../../test/support/postgres-line.ts";
import { createDatabase } from "../../../test/support/postgres-server.ts";
import { Runs } from "../../relay/runs.ts";
import { CommitInDoubt, Outage } from "../errors.ts";
import { createLazyStore } from "../lazy-store.ts";
import { saveRunFacts } from "../runs.ts";
import { openStore } from "../store.ts";
import { inTransaction, LOCK_PATIENCE_MS } from "../transaction.ts";
import { nowOf } from "../vantage.ts";
import { ServerClock } from "./clock.ts";

const HOUR_MS = 3_600_000;
const PATIENTLY = { timeout: 25_000 };

const note = (store, run = "a") =>
  store.insertInto("journal").values({ at: 1, part: "relay", action: "retry", run }).execute();
const runsIn = async (url) => (await query(url, "select run from journal order by id")).map(({ run }) => run);

function lazily(url) {
  const store = createLazyStore(homeOn(url));
  onTestFinished(store.close);
  return store;
}

afterEach(() => vi.restoreAllMocks());

test("hosts that start together on an empty database all open it", async () => {
  const url = await sharedDatabase();
  const stores = await Promise.all(Array.from({ length: 8 }, () => openStore(homeOn(url))));
  await Promise.all(stores.map((store) => store.destroy()));
  expect(await query(url, "select * from schema_version")).toHaveLength(1);
});

test("the lock holds, and a durable commit waits for the disk, whatever the server's defaults", async () => {
  const url = `${await sharedDatabase()}%20-c%20default_transaction_isolation%3Dserializable%20-c%20synchronous_commit%3Doff`;
  await using first = await openStore(homeOn(url), { durable: true });
  await using second = await openStore(homeOn(url));
  const count = async (db) => note(db, String((await db.selectFrom("journal").selectAll().execute()).length));
  await Promise.all([first, second, first, second].map((store) => inTransaction(store, count, LOCK_PATIENCE_MS)));
  expect(await runsIn(url)).toEqual(["0", "1", "2", "3"]);

  const setting = (db) => sql`show synchronous_commit`.execute(db).then(({ rows }) => rows[0].synchronous_commit);
  expect(await inTransaction(first, setting)).toBe("on");
  // Nothing outlasts a transaction, so a pooler may give the connection to anyone.
  expect(await setting(first)).toBe("off");
});

test("a database that cannot hold Chinese is refused", async () => {
  const options = "template template0 encoding 'LATIN1' locale 'C'";
  const url = await createDatabase(process.env.CLAWMEND_TEST_SERVER, options);
  await expect(openStore(homeOn(url))).rejects.toThrow("create it as UTF8");
});

test("a failure that a transaction has swallowed is not taken for a commit", async () => {
  await using store = await openStore(homeOn(await sharedDatabase()));
  const swallowing = (db) => note(db).then(() => sql`select 1 / 0`.execute(db).catch(() => {}));
  await expect(inTransaction(store, swallowing)).rejects.toThrow("rolled back");
});

test("a host that freezes with the lock loses it, and its work", async () => {
  const url = await sharedDatabase();
  await using frozen = await openStore(homeOn(url));
  await using other = await openStore(homeOn(url));
  const stalled = inTransaction(frozen, async (db) => {
    await note(db, "frozen");
    await saveRunFacts(other, "a turn goes on meanwhile", {});
    await inTransaction(other, (db) => note(db, "other"), 20_000);
  });
  await expect(stalled).rejects.toThrow(Outage);
  await note(frozen, "thawed");
  expect(await runsIn(url)).toEqual(["other", "thawed"]);
});

test.each([
  ["its answer is lost", "cut after", false, undefined, ["a"]],
  ["it is lost", "cut before", false, Outage, []],
  ["its answer and the server are lost", "cut after", true, CommitInDoubt, ["a"]],
])("a commit is never made twice when %s", async (_, cut, staysAway, failure, rows) => {
  const url = await sharedDatabase();
  await using line = await lineTo(url);
  await using store = await openStore(homeOn(line.url));
  line.onSend = (text) => {
    if (!isCommit(text)) return undefined;
    line.onSend = () => (staysAway ? "cut before" : undefined);
    return cut;
  };
  const error = await inTransaction(store, note, LOCK_PATIENCE_MS).then(
    () => undefined,
    (error) => error,
  );
  expect(error?.constructor).toBe(failure);
  expect(await runsIn(url)).toEqual(rows);
});

test("a store outlives its server, with idle connections and before it has opened", async () => {
  await using server = await startPostgres();
  const [early, late] = [lazily(server.url), lazily(server.url)];
  await note(await early.get(), "before");
  await server.stop("immediate");
  for (const store of [early, late]) await expect(store.get().then(note)).rejects.toThrow("is not available");
  await server.start();
  for (const store of [early, late]) await vi.waitFor(async () => note(await store.get(), "after"), PATIENTLY);
  expect(await runsIn(server.url)).toEqual(["before", "after", "after"]);
});

test("a silent server holds no turn, fails a queue of writers at once, and is found again", async () => {
  const url = await sharedDatabase();
  await using line = await lineTo(url);
  const lazy = lazily(line.url);
  const store = await lazy.get();
  const runs = new Runs(lazy);
  await saveRunFacts(store, "trace", { runId: "r" });

  line.isSilent = true;
  let ended = 0;
  const writes = Array.from({ length: 50 }, () => note(store).finally(() => ended++));
  const outcomes = Promise.allSettled(writes);
  expect(await runs.readFacts("trace")).toBeUndefined();
  expect(ended).toBe(0);
  expect((await outcomes).map(({ reason }) => reason?.name)).toEqual(Array(50).fill("Outage"));
  await expect(lazy.get()).rejects.toThrow(Outage);

  line.isSilent = false;
  await vi.waitFor(async () => expect(await runs.readFacts("trace")).toEqual({ runId: "r" }), PATIENTLY);
  expect(await runsIn(url)).toEqual([]);
});

test("the time is the server's, when this host's clock is wrong and after it has slept", async () => {
  const url = await sharedDatabase();
  const [wall, monotonic] = [Date.now.bind(Date), performance.now.bind(performance)];
  vi.spyOn(Date, "now").mockImplementation(() => wall() + 5 * HOUR_MS);
  await using store = await openStore(homeOn(url));
  const hoursOff = () => Math.round(Math.abs(nowOf(store) - wall()) / HOUR_MS);
  expect(hoursOff()).toBe(0);

  vi.spyOn(performance, "now").mockImplementation(() => monotonic() - HOUR_MS);
  expect(hoursOff()).toBe(1);
  await store.selectFrom("journal").selectAll().execute();
  expect(hoursOff()).toBe(0);
});

test("a slow answer does not turn the clock back, and a server's clock that is set back does", () => {
  const now = vi.spyOn(performance, "now").mockReturnValue(0);
  const clock = new ServerClock();
  clock.set(1000, 0);
  now.mockReturnValue(900);
  clock.set(1100, 100);
  expect(clock.now()).toBe(1900);
  clock.set(500, 900);
  expect(clock.now()).toBe(500);
});
