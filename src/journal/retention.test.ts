import { setTimeout } from "node:timers/promises";
import { sql } from "kysely";
import { expect, test, vi } from "vitest";
import { journalRig } from "../../test/support/journal.ts";
import { write } from "../../test/support/ledger.ts";
import { ON_POSTGRES } from "../../test/support/postgres.ts";
import { resolve } from "../effects/resolve.ts";
import { openItem } from "../review/queue.ts";
import { hostOf } from "../store/vantage.ts";
import { readEvents } from "./read.ts";
import { pruneJournal } from "./retention.ts";
import { readStatistics } from "./statistics/read.ts";
import { countNewEvents, countUncounted } from "./statistics/totals.ts";
import { notePart } from "./timeline/parts.ts";
import { analyzeAfterBulkLoad } from "./upkeep.ts";

vi.mock("node:timers/promises", async (original) => {
  const timers = await original();
  return { ...timers, setTimeout: vi.fn(timers.setTimeout) };
});

const DAY_MS = 86_400_000;
const LIMITS = { keep_days: 7, max_events: 1000 };
const daysAgo = (days) => Date.now() - days * DAY_MS;
const runsOf = async ({ store }) => [...new Set((await readEvents(store, { limit: 10_000 })).map(({ run }) => run))];

async function tidy({ store }) {
  await countNewEvents(store);
  await pruneJournal(store, LIMITS);
}

test("old events go, and the charts keep them", async () => {
  await using rig = await journalRig();
  await rig.write(...Array(700).fill({ run: "old", at: daysAgo(8) }), { run: "young", at: daysAgo(6) }, { run: "new" });
  await notePart(rig.store, "new", { id: "work" });
  await rig.store
    .insertInto("run_parts")
    .values({ part: "old", whole: "work", at: daysAgo(8) })
    .execute();
  await pruneJournal(rig.store, LIMITS);
  expect(await runsOf(rig)).toEqual(["old", "young", "new"]);
  await tidy(rig);
  expect(await runsOf(rig)).toEqual(["young", "new"]);
  expect(await rig.store.selectFrom("run_parts").select("part").execute()).toEqual([{ part: "new" }]);
  expect((await readStatistics(rig.store, "30d")).totals.answered).toBe(702);
});

test("the limit holds, but for the history of what is unsettled or in review", async () => {
  await using rig = await journalRig();
  const [open] = (await rig.call(write("open"))).permits;
  const [settled] = (await rig.call(write("settled"), { scope: "job:2" })).permits;
  await resolve(rig, settled.ticket.id, { is: "confirmed" }, "me");
  await rig.write({ run: "held" }, { run: "plain" });
  await openItem(
    rig.store,
    { question: "output_invalid", subject: "held", evidence: {}, language: "en", tellAt: 0 },
    0,
  );
  await rig.store
    .updateTable("journal")
    .set({ at: daysAgo(8) })
    .execute();
  await rig.write({ run: "storm" });
  await tidy(rig);
  expect(await runsOf(rig)).toEqual([open.ticket.id, settled.ticket.id, "held", "storm"]);

  await rig.write(...Array(2200).fill({ run: "storm" }));
  await tidy(rig);
  expect(await runsOf(rig)).toEqual([open.ticket.id, "held", "storm"]);
  expect(await readEvents(rig.store, { run: "storm", limit: 10_000 })).toHaveLength(1000);
});

test("an event after a long quiet is counted, and another host's age is its own affair", async () => {
  await using rig = await journalRig();
  await rig.write({ run: "theirs", at: daysAgo(9) }, { run: "ours", at: daysAgo(9) }, { run: "last", at: daysAgo(9) });
  await rig.store
    .updateTable("journal")
    .set({ host: `not ${hostOf(rig.store)}` })
    .where("run", "=", "theirs")
    .execute();
  await tidy(rig);
  expect(await runsOf(rig)).toEqual(["theirs", "last"]);
  await rig.write({});
  expect((await readStatistics(rig.store, "24h")).totals.answered).toBe(1);
});

test("a gap in the ids, as after a move that failed, costs no event", async () => {
  await using rig = await journalRig();
  await rig.write({ run: "before" }, { run: "after" });
  await rig.store
    .insertInto("journal")
    .values({ id: 5000, at: Date.now(), part: "relay", run: "late", action: "cancel" })
    .execute();
  await tidy(rig);
  expect(await runsOf(rig)).toEqual(["before", "after", "late"]);
});

test("counting and pruning rest between their batches", async () => {
  await using rig = await journalRig();
  await rig.write(...Array(2200).fill({}));
  for (const work of [() => countNewEvents(rig.store), () => pruneJournal(rig.store, LIMITS)]) {
    setTimeout.mockClear();
    await work();
    expect(setTimeout.mock.calls.filter(([ms]) => ms > 0).length).toBeGreaterThanOrEqual(2);
  }
});

test.runIf(ON_POSTGRES)("PostgreSQL's planner is told of a bulk load", async () => {
  await using rig = await journalRig();
  const known = sql`select 1 from pg_stats where schemaname = current_schema() and tablename = 'journal'`;
  for (const id of [5, 60_000]) {
    await rig.store.insertInto("journal").values({ id, at: 1, part: "relay", action: "cancel" }).execute();
    await analyzeAfterBulkLoad(rig.store, await countUncounted(rig.store));
    expect((await known.execute(rig.store)).rows.length > 0).toBe(id > 5);
  }
});
