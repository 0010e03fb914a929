import { expect, test } from "vitest";
import { journalRig } from "../../../test/support/journal.ts";
import { readStatistics } from "./read.ts";
import { NO_TRAFFIC, readTraffic } from "./traffic.ts";

test("traffic is the relay's last 24 hours, and its latest ten requests say whether the plugin is seen", async () => {
  await using rig = await journalRig();
  const { store } = rig;
  expect(await readTraffic(store)).toEqual(NO_TRAFFIC);
  const at = Date.now();
  const row = (action, more = {}) => ({ at, part: "relay", run: "r", action, attempt: 1, detail: null, ...more });
  const add = (...rows) => store.insertInto("journal").values(rows).execute();
  const unknownRuns = (count) => Array(count).fill(row("answer", { detail: '{"runKnown":false,"estimatedTokens":9}' }));
  await add(
    row("retry", { at: at - 25 * 3_600_000, detail: '{"estimatedTokens":1000}' }),
    row("answer", { attempt: 2, detail: '{"runKnown":true}' }),
    ...unknownRuns(9),
    row("retry", { detail: '{"tokens":{"input":30,"output":4}}' }),
    row("reject", { detail: '{"estimatedTokens":100}' }),
    row("give_up", { detail: "damaged" }),
    row("repair"),
    row("repair"),
    row("give_up", { part: "drill", at: at + 1 }),
  );
  const counts = { answered: 10, saved: 1, givenUp: 1, repaired: 2, rejected: 1, held: 0, extraTokens: 134 };
  expect(await readTraffic(store)).toEqual({ ...counts, lastAt: at, pluginSeen: true });
  await add(...unknownRuns(1));
  expect((await readTraffic(store)).pluginSeen).toBe(false);
});

test("an accepted output that is replayed is no answer, here as on the page", async () => {
  await using rig = await journalRig();
  await rig.write({}, { attempt: 0 });
  const [traffic, { totals }] = [await readTraffic(rig.store), await readStatistics(rig.store, "24h")];
  expect([traffic.answered, totals.answered]).toEqual([1, 1]);
});
