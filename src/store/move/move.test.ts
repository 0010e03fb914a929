import { existsSync } from "node:fs";
import { sql } from "kysely";
import { expect, test } from "vitest";
import { homeOn, temporaryHome } from "../../../test/support/cli.ts";
import { SETTLE_MS, write } from "../../../test/support/ledger.ts";
import { query, sharedDatabase } from "../../../test/support/postgres.ts";
import { isCommit, lineTo } from "../../../test/support/postgres-line.ts";
import { seedHome } from "../../../test/support/seed.ts";
import { loadHostKey } from "../../config/host-key.ts";
import { admit } from "../../effects/admit.ts";
import { openLedger } from "../../effects/ledger.ts";
import { readNewest } from "../../effects/rows.ts";
import { settle } from "../../effects/settle.ts";
import { readEvents } from "../../journal/read.ts";
import { countNewEvents, SUMS } from "../../journal/statistics/totals.ts";
import { listItems } from "../../review/queue.ts";
import { thisProcess } from "../../system/processes.ts";
import { createLazyStore } from "../lazy-store.ts";
import { databaseAt, urlPath } from "../location.ts";
import { saveRunNote } from "../runs.ts";
import { readFile } from "../sqlite.ts";
import { openStore } from "../store.ts";
import { isShared } from "../vantage.ts";
import { moveStore } from "./move.ts";
import { RULES } from "./rules.ts";

const MOVED_TABLES = Object.keys(RULES).filter((table) => RULES[table] !== "stays");
const OUTCOMES = {
  confirmed: { is: "confirmed" },
  unknown: { is: "unknown", reason: "reset" },
  absent: { is: "absent", reason: "refused" },
};

const move = (home, url) => moveStore(home, databaseAt(url, "the test"));
const rowsOf = (store, table) => store.selectFrom(table).selectAll().execute();
const call = (scope, payload) => ({
  scope: { id: scope, pass: crypto.randomUUID(), task: "Post", language: "en" },
  writes: [write(payload)],
  holder: { process: thisProcess() },
  settleMs: () => SETTLE_MS,
});

async function homeThatSent(...sends) {
  const home = temporaryHome();
  await using ledger = await openLedger(home);
  for (const [scope, payload, outcome] of sends) {
    const { permits } = await admit(ledger, call(scope, payload));
    await settle(ledger, permits[0].ticket, { outcome: OUTCOMES[outcome] });
  }
  return home;
}

async function verdictIn(home, scope, payload) {
  await using ledger = await openLedger(home);
  return (await admit(ledger, call(scope, payload))).verdict;
}

test("every table has a rule, and so has every column that names a review item", async () => {
  await using store = await openStore(temporaryHome());
  const tables = await store.introspection.getTables();
  expect(tables.map(({ name }) => name).sort()).toEqual(Object.keys(RULES).sort());
  const children = await sql`select t.name from sqlite_schema t, pragma_foreign_key_list(t.name) k
    where k."table" = 'review_items'`.execute(store);
  const moving = { itemShift: 5, openItems: new Set() };
  for (const { name } of children.rows) expect(RULES[name].change({ item: 1 }, moving), name).toEqual({ item: 6 });
});

test("a home's store arrives whole, and a second move adds nothing", async () => {
  const [home, url] = [temporaryHome(), await sharedDatabase()];
  await seedHome(home);
  expect((await move(home, url)).outcome).toBe("moved");
  expect((await move(home, url)).outcome).toBe("already_moved");
  await using file = readFile(home);
  await using shared = await openStore(home);
  const host = loadHostKey(home).hostId;
  // What the move is meant to change is taken out of both.
  const comparable = ({ seq, boot, ...row }, table) =>
    JSON.stringify({
      ...row,
      ...("host" in row && { host: row.host || (isShared(shared) && host) }),
      ...(table === "journal" && { id: 0 }),
      ...(table === "operations" && { detail: { ...JSON.parse(row.detail), boot: undefined } }),
    });
  for (const table of MOVED_TABLES) {
    const [before, after] = await Promise.all([rowsOf(file, table), rowsOf(shared, table)]);
    expect(
      after.filter((row) => row.host === null || row.host === ""),
      table,
    ).toEqual([]);
    expect(after.map((row) => comparable(row, table)).sort(), table).toEqual(
      before.map((row) => comparable(row, table)).sort(),
    );
  }
});

test("a second host's items get new numbers wherever they are named, and its totals are counted once", async () => {
  const [first, second, url] = [temporaryHome(), temporaryHome(), await sharedDatabase()];
  await seedHome(first);
  await seedHome(second);
  await move(first, url);
  await using shared = await openStore(first);
  await shared.insertInto("journal").values({ at: 1, part: "relay", action: "answer", attempt: 1 }).execute();
  // As if the two had done different work.
  await shared.deleteFrom("operations").execute();
  const { renumbered } = await move(second, url);

  await using file = readFile(second);
  const host = loadHostKey(second).hostId;
  const shift = renumbered[0].to - renumbered[0].from;
  const items = (await listItems(shared, "all", 1000)).filter((item) => item.host === host);
  const before = await listItems(file, "all", 1000);
  expect(items.map(({ id, subject }) => [id - shift, subject])).toEqual(before.map(({ id, subject }) => [id, subject]));
  const named = async (store) =>
    [
      ...(await readNewest(store, undefined, 1000)).flatMap(({ review, lastItem }) => [review?.id, lastItem]),
      ...(await readEvents(store, { limit: 1e6 }))
        .filter((event) => (event.host ?? host) === host)
        .map(({ detail }) => detail?.item),
    ].filter(Boolean);
  expect(await named(file)).not.toEqual([]);
  expect(await named(shared)).toEqual((await named(file)).map((id) => id + shift));

  await countNewEvents(shared);
  const totals = (store, of) => store.selectFrom("journal_totals").select(SUMS).where("host", "=", of).execute();
  expect(await totals(shared, host)).toEqual(await totals(file, ""));
  expect(await totals(shared, "")).toMatchObject([{ answered: 1 }]);
  const { id: _, ...another } = (await rowsOf(shared, "review_items"))[0];
  const added = await shared.insertInto("review_items").values(another).returning("id").executeTakeFirst();
  expect(added.id).toBeGreaterThan(items.at(-1).id);
});

test("of two records of one write, the one that forbids a repeat is kept", async () => {
  const url = await sharedDatabase();
  const first = await homeThatSent(
    ["key:a", "x", "absent"],
    ["key:b", "x", "confirmed"],
    ["key:c", "x", "unknown"],
    ["key:d", "x", "confirmed"],
    ["job:1", "one", "confirmed"],
  );
  const second = await homeThatSent(
    ["key:a", "x", "confirmed"],
    ["key:b", "x", "absent"],
    ["key:c", "x", "confirmed"],
    ["key:d", "x", "unknown"],
    ["job:1", "two", "confirmed"],
  );
  await move(first, url);
  const { overlaps } = await move(second, url);
  expect(overlaps.map(({ kept }) => kept)).toEqual(["here", "there", "here", "there"]);
  for (const key of "abcd") expect(await verdictIn(first, `key:${key}`, "x")).toBe("done");
  for (const payload of ["one", "two"]) expect(await verdictIn(first, "job:1", payload)).toBe("done");
  expect(await query(url, "select status from review_items")).toEqual(Array(2).fill({ status: "withdrawn" }));
});

test("running processes stop writing to the file, and go on in the database", async () => {
  const [home, url] = [temporaryHome(), await sharedDatabase()];
  await using ledger = await openLedger(home);
  const lazy = createLazyStore(home);
  const old = await lazy.get();
  const { permits } = await admit(ledger, call("key:a", "x"));
  await move(home, url);

  await expect(saveRunNote(old, "a", 1)).rejects.toThrow("has moved");
  expect(isShared(await lazy.get())).toBe(true);
  await lazy.close();
  await settle(ledger, permits[0].ticket, { outcome: OUTCOMES.confirmed });
  expect(await query(url, "select state from operations")).toEqual([{ state: "confirmed" }]);
});

test.each([
  ["in mid-copy", (text) => text.includes('insert into "journal"'), "cut before", false, "sqlite"],
  ["with its commit refused", isCommit, "cut before", false, "sqlite"],
  ["with its commit and the server lost", isCommit, "cut before", true, "none"],
  ["with its commit's answer and the server lost", isCommit, "cut after", true, "shared"],
])("a move that fails %s never leaves two ledgers, and can be made again", async (_, isLast, cut, staysAway, left) => {
  const [home, url] = [await homeThatSent(["key:a", "x", "confirmed"]), await sharedDatabase()];
  await (await openStore(homeOn(url))).destroy();
  await using line = await lineTo(url);
  line.onSend = (text) => {
    if (!isLast(text)) return undefined;
    line.onSend = () => (staysAway ? "cut before" : undefined);
    return cut;
  };
  await expect(move(home, line.url)).rejects.toThrow("is not available");
  line.onSend = () => undefined;

  expect(existsSync(urlPath(home))).toBe(left !== "sqlite");
  expect(await query(url, "select id from operations")).toHaveLength(left === "shared" ? 1 : 0);
  if (left === "none") await expect(verdictIn(home, "key:a", "x")).rejects.toThrow("was not finished");
  else expect(await verdictIn(home, "key:a", "x")).toBe("done");
  await move(home, line.url);
  expect(await verdictIn(home, "key:a", "x")).toBe("done");
  expect(await query(url, "select id from journal where action = 'confirm'")).toHaveLength(1);
});
