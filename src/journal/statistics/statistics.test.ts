import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { journalRig } from "../../../test/support/journal.ts";
import { createLazyStore } from "../../store/lazy-store.ts";
import { openStore } from "../../store/store.ts";
import { hostOf } from "../../store/vantage.ts";
import { HOUR_MS } from "../../system/time.ts";
import { createMetrics } from "../metrics.ts";
import { listRuns } from "../timeline/list.ts";
import { readStatistics } from "./read.ts";
import { countNewEvents, mergeOldTotals } from "./totals.ts";

const tokens = (input, output) => ({ tokens: { input, output } });

test("each figure counts its own events, and a drill's count for nothing", async () => {
  await using rig = await journalRig();
  await rig.write(
    { action: "answer", detail: tokens(1000, 1000) },
    { action: "retry", class: "overloaded", detail: tokens(100, 1) },
    { action: "retry", class: "overloaded" },
    { action: "race", class: "stall", detail: { estimatedTokens: 20 } },
    { action: "drop", class: "stall" },
    { action: "answer", attempt: 4 },
    { action: "give_up", class: "unreachable", model: "b/m" },
    { action: "pass", class: "auth", model: "b/m", detail: tokens(7, 7) },
    { action: "repair" },
    { action: "reject", class: "invalid_output", detail: tokens(3, 2) },
    { action: "correct" },
    { action: "review", class: "invalid_output" },
    { part: "drill", action: "answer", attempt: 2 },
    { part: "drill", action: "retry", class: "stall", detail: tokens(9, 9) },
    ...["attempt", "confirm", "answer_repeat", "block_repeat"].map((action) => ({ part: "effects", action })),
    ...["kept", "rolled_back"].map((action) => ({ part: "healer", action })),
    ...["keep", "hold", "restore"].map((action) => ({ part: "guard", class: "delete", action })),
    { part: "guard", class: "send", action: "hold" },
  );
  const { totals, providers, isCounted } = await readStatistics(rig.store, "24h", Infinity);
  expect(isCounted).toBe(true);
  expect(totals).toEqual({
    answered: 2,
    saved: 1,
    givenUp: 1,
    duplicatesPrevented: 2,
    repairs: 1,
    corrections: 2,
    heldOutputs: 1,
    guardedDeletes: 2,
    retryTokens: 126,
  });
  expect(providers.map(({ model, answered, faults }) => [model, answered, faults])).toEqual([
    ["a/m", 2, 3],
    ["b/m", 0, 2],
  ]);
  expect(providers[0].causes).toEqual([
    { class: "overloaded", count: 2 },
    { class: "stall", count: 1 },
  ]);
});

test("every event is in the bucket of its time, however the counting is split", async () => {
  const batches = fc.array(fc.array(fc.integer({ min: 0, max: 40 * 24 }), { minLength: 1 }), {
    minLength: 1,
    maxLength: 4,
  });
  const holds = fc.asyncProperty(batches, fc.constantFrom("24h", "7d", "30d"), async (hoursAgo, range) => {
    await using rig = await journalRig();
    const times = hoursAgo.map((batch) => batch.map((hours) => Date.now() - hours * HOUR_MS));
    for (const batch of times) {
      await rig.write(...batch.map((at) => ({ at })));
      await countNewEvents(rig.store);
    }
    const { buckets, bucketMs } = await readStatistics(rig.store, range);
    const within = (start) => times.flat().filter((at) => at >= start && at < start + bucketMs).length;
    expect(buckets.map(({ answered }) => answered)).toEqual(buckets.map(({ at }) => within(at)));
    expect(buckets.at(-1).at + bucketMs).toBeGreaterThan(Math.max(...times.flat()));
  });
  await fc.assert(holds, { seed: 6, numRuns: 6 });
});

test("processes that count at once count each event once, and a view says while it lags", async () => {
  await using rig = await journalRig();
  await using other = await openStore(rig.home);
  await rig.write(...Array(3500).fill({}));
  expect(await readStatistics(rig.store, "24h", 0)).toMatchObject({ isCounted: false, totals: { answered: 1000 } });
  await Promise.all([countNewEvents(rig.store), countNewEvents(other)]);
  expect(await readStatistics(rig.store, "24h", 0)).toMatchObject({ isCounted: true, totals: { answered: 3500 } });
});

test("Prometheus's counters keep hostile names as labels, and do not fall when old hours are merged", async () => {
  await using rig = await journalRig();
  const model = 'a/"} 1\nforged_total 9';
  const old = Date.now() - 50 * 24 * HOUR_MS;
  await rig.write({ at: old }, { at: old + HOUR_MS }, {}, { model, action: "retry", class: "stall" });
  const lazy = createLazyStore(rig.home);
  const metrics = createMetrics(lazy);
  await countNewEvents(rig.store);
  await mergeOldTotals(rig.store, old + HOUR_MS);
  await mergeOldTotals(rig.store, old + 5 * HOUR_MS);
  const lines = (await metrics.text()).split("\n");
  await lazy.close();
  expect(lines).toEqual(
    expect.arrayContaining([
      'clawmend_requests_answered_total{model="a/m"} 3',
      'clawmend_requests_saved_total{model="a/m"} 0',
      'clawmend_provider_faults_total{model="a/\\"} 1\\nforged_total 9",class="stall"} 1',
      "clawmend_repairs_total 0",
      "clawmend_review_items_open 0",
      'clawmend_operations_unsettled{state="unknown"} 0',
      "clawmend_store_up 1",
    ]),
  );
  expect(await rig.store.selectFrom("journal_totals").select("hour").where("hour", "=", 0).execute()).toHaveLength(1);
});

test("with a broken store the metrics say so, and leave out what they cannot know", async () => {
  const text = await createMetrics(createLazyStore(join(import.meta.filename, "home"))).text();
  expect(text).toMatch(/^clawmend_store_up 0$/m);
  expect(text).toContain("process_resident_memory_bytes");
  expect(text).not.toContain("clawmend_repairs_total");
});

test("a key that an older row holds as the model is in no figure, label or run", async () => {
  await using rig = await journalRig();
  const names = [
    "openai/ft:gpt-4o-mini:acme:tokens:9AbCdEfG",
    "127.0.0.1:8080/qwen3:32b",
    "a/sk-proj-Zx81kQ4mT7vB2nR9cL5wY3hJ6dF0gA8s",
  ];
  const answer = { at: Date.now(), host: hostOf(rig.store), part: "relay", action: "answer", attempt: 1 };
  const rows = names.map((model, index) => ({ ...answer, model, run: `run ${index}` }));
  await rig.store.insertInto("journal").values(rows).execute();
  const metrics = await createMetrics({ get: async () => rig.store }).text();
  const views = [await readStatistics(rig.store, "24h"), await listRuns(rig.store, { limit: 9 })];
  for (const shown of [metrics, ...views.map((view) => JSON.stringify(view))]) {
    expect(names.filter((name) => shown.includes(name))).toEqual(names.slice(0, 2));
  }
});

test("damaged rows stop neither the counting nor the list of runs", async () => {
  await using rig = await journalRig();
  const rows = ["relay", "effects", "review", "healer", "guard"].flatMap((part) =>
    [null, "null", "{cut"].map((detail, index) => ({
      at: 1,
      part,
      run: index ? part + index : null,
      action: "pass",
      detail,
    })),
  );
  await rig.store.insertInto("journal").values(rows).execute();
  await rig.write({});
  expect(await readStatistics(rig.store, "24h")).toMatchObject({ isCounted: true, totals: { answered: 1 } });
  expect((await listRuns(rig.store, { limit: 50 })).rows.length).toBeGreaterThan(10);
});
