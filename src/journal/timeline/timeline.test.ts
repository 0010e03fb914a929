import { expect, test } from "vitest";
import { journalRig } from "../../../test/support/journal.ts";
import { write } from "../../../test/support/ledger.ts";
import { scopePrefix } from "../../effects/operation.ts";
import { writeEvent } from "../journal.ts";
import { listRuns } from "./list.ts";
import { notePart } from "./parts.ts";
import { readTimeline } from "./read.ts";

/** A job whose first run fails after its write, and whose retry is answered from the ledger. */
async function retriedJob(rig) {
  // The journal would add the database's skew to these times, which are the ledger's.
  async function record(...events) {
    const sound = { part: "relay", model: "a/m", action: "answer", attempt: 1 };
    for (const event of events) await writeEvent(rig.store, { ...sound, ...event });
  }
  const job = { id: scopePrefix("job:1"), task: "Post the news" };
  for (const pass of ["first", "second"]) {
    await notePart(rig.store, `trace-${pass}`, { id: scopePrefix(`turn:${pass}`), task: "main" });
    await notePart(rig.store, scopePrefix(`turn:${pass}`), job);
  }
  const first = [{ action: "retry", class: "overloaded" }, { attempt: 2 }].map((one) => ({ ...one, at: rig.now() }));
  const [{ ticket }] = (await rig.call(write("news"))).permits;
  await record(...first.map((one) => ({ ...one, run: "trace-first" })), { run: "another", at: Date.now() });
  await rig.call(write("news"), { pass: "second" });
  await record(
    { part: "review", run: ticket.id, action: "approved", at: rig.now(), detail: { item: 3, by: "ann" } },
    { run: "trace-second", at: rig.now(), action: "reject", class: "invalid_output", detail: { contract: "{by}\nx" } },
  );
  return { job, operation: ticket.id };
}

test("a job's attempts, writes, decisions and checks make one timeline, from any of its names", async () => {
  await using rig = await journalRig();
  const { job, operation } = await retriedJob(rig);
  const timeline = await readTimeline(rig.store, "trace-second");
  expect(timeline).toMatchObject({ ...job, isCut: false });
  expect(timeline.steps.map(({ kind, text }) => `${kind}: ${text.en}`)).toEqual([
    "attempt: Attempt 1 failed: the provider is overloaded. Trying again.",
    "attempt: a/m answered at attempt 2.",
    "effect: A write was recorded: http.send.",
    "effect: The write was started: http.send.",
    "effect: A repeat was blocked: http.send.",
    "decision: ann approved item 3.",
    expect.stringMatching(/^check: The output did not pass the contract “\{by\}.+x”\.$/),
  ]);
  expect(timeline.steps[0].text.zh).toBe("第 1 次尝试失败：服务商过载。即将重试。");
  for (const name of [operation, job.id, "trace-first"]) expect(await readTimeline(rig.store, name)).toEqual(timeline);
  expect(await readTimeline(rig.store, "trace")).toBeUndefined();
});

test("the list has each piece of work once, by its latest step", async () => {
  await using rig = await journalRig();
  const { job } = await retriedJob(rig);
  await rig.call(write("alone"), { scope: "key:1" });
  await rig.write({ part: "drill", run: "drill", action: "retry" });
  const { rows, before } = await listRuns(rig.store, { limit: 10 });
  expect(before).toBeUndefined();
  expect(rows).toMatchObject([
    { id: scopePrefix("key:1"), task: "Post the news" },
    { ...job, model: "a/m", tone: "warning" },
    { id: "another", tone: "plain" },
  ]);
  expect((await listRuns(rig.store, { onlyEventful: true, limit: 10 })).rows).toMatchObject([job]);
});

test("pages leave no run out and repeat none, also around a run of very many events", async () => {
  await using rig = await journalRig();
  const runs = Array.from({ length: 30 }, (_, index) => `run-${index}`);
  await rig.write(...[...runs, ...Array(1200).fill("long"), ...runs.slice(0, 10)].map((run) => ({ run })));
  const seen = [];
  let page = {};
  do {
    page = await listRuns(rig.store, { before: page.before, limit: 7 });
    seen.push(...page.rows.map(({ id }) => id));
  } while (page.before);
  expect(seen).toEqual([...runs.slice(10), "long", ...runs.slice(0, 10)].reverse());
  expect(await readTimeline(rig.store, "long")).toMatchObject({ isCut: true, steps: { length: 1000 } });
});

test("a cause that only a later release knows is shown by its name", async () => {
  await using rig = await journalRig();
  await rig.write({ action: "give_up", class: "new_fault" });
  expect((await listRuns(rig.store, { limit: 1 })).rows[0].summary.en).toBe("The relay gave up: new_fault.");
});
