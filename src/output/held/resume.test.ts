import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sql } from "kysely";
import { describe, expect, test } from "vitest";
import { checkedRelay } from "../../../test/support/checked-relay.ts";
import { clawmend, temporaryHome } from "../../../test/support/cli.ts";
import { sharedDatabase } from "../../../test/support/postgres.ts";
import { answer } from "../../decisions/answer.ts";
import { sequelOf } from "../../decisions/sequel.ts";
import { createLedger } from "../../effects/ledger.ts";
import { findItem } from "../../review/queue.ts";
import { inTransaction } from "../../store/transaction.ts";
import { checkEdit } from "./edit.ts";
import { heldAt, OFFERED_FOR_MS } from "./progress.ts";
import { trackRecordOf } from "./record.ts";

const RULES = "\nvalidations: [{ field: budget, rules: [{ type: numeric_range, max: 5000 }] }]";
const PLAN = `when: { model: m }${RULES}`;
const ON_WRITE = `when: { tool: write }\nargument: content${RULES}`;
const WRONG = '{"budget":9000}';
const EDIT = '{"budget": 1200, "note": "预算 \\"$&\\""}\n';
const writes = (path = "plan.json") => ({
  call: { name: "write", argumentsText: JSON.stringify({ path, content: WRONG }) },
});

async function start(reply = { text: WRONG }, contracts = { plan: PLAN }, home = undefined) {
  const relay = await checkedRelay(() => reply, { contracts, home });
  const ledger = createLedger(relay.store, "here");
  return {
    ...relay,
    decide: (more) => answer(ledger, { id: 1, verdict: "approved", by: "me", ...more }, relay.home),
    sequel: async (id = 1) => sequelOf(ledger, await findItem(relay.store, id), relay.home),
  };
}

describe.for(["chat", "responses", "messages", "ollama"])("on %s, the same request gets", (protocol) => {
  test.for([
    ["the accepted text", { text: WRONG }, PLAN, { text: EDIT, calls: [] }],
    ["the accepted call", writes(), ON_WRITE, { text: "", calls: [{ path: "plan.json", content: EDIT }] }],
  ])("%s, streamed or not, after a restart and with no provider call", async ([, reply, plan, accepted]) => {
    const relay = await start(reply, { plan });
    for (const [index, stream] of [true, false].entries()) {
      const held = await relay.ask({ protocol, stream: true });
      expect([held.status, held.text]).toEqual([422, expect.stringContaining("send the same request again")]);
      await relay.decide({ id: index + 1, text: EDIT });
      await relay.restart();
      const asked = relay.models().length;
      expect((await relay.ask({ protocol, stream })).reply).toEqual(accepted);
      expect(relay.models()).toHaveLength(asked);
    }
  });
});

test("only that request with that key gets it, only once it is approved, and only once", async () => {
  const relay = await start();
  await relay.ask();
  expect((await relay.ask()).status).toBe(422);
  await relay.decide();
  for (const other of [{ headers: { authorization: "Bearer another" } }, { prompt: "Other" }, { body: { seed: 1 } }]) {
    expect((await relay.ask(other)).status).toBe(422);
  }
  expect(await relay.sequel()).toMatchObject({ state: "owner_must_act", accepted: WRONG });
  const rivals = await Promise.all([relay.ask(), relay.ask(), relay.ask()]);
  expect(rivals.flatMap(({ reply }) => reply?.text ?? [])).toEqual([WRONG]);
  expect(await relay.sequel()).toMatchObject({ state: "done", text: { zh: expect.stringContaining("程序已于") } });
});

test("a rejected output is never given, nor one that was accepted over a day ago", async () => {
  const relay = await start();
  await relay.ask();
  await relay.decide({ verdict: "rejected" });
  expect((await relay.ask()).status).toBe(422);
  await relay.decide({ id: 2 });
  const old = { progress_at: Date.now() - OFFERED_FOR_MS - 60_000 };
  await relay.store.updateTable("held_outputs").set(old).execute();
  expect((await relay.ask()).status).toBe(422);
  expect([(await relay.sequel(1)).state, (await relay.sequel(2)).state]).toEqual(["done", "failed"]);
});

test("another host of the store does not get it", async () => {
  const url = await sharedDatabase();
  const homes = [temporaryHome(), temporaryHome()];
  for (const home of homes) writeFileSync(join(home, "database.url"), url, { mode: 0o600 });
  const [first, second] = [await start(undefined, undefined, homes[0]), await start(undefined, undefined, homes[1])];
  await first.ask();
  await second.decide({ text: EDIT });
  expect(await heldAt(second.store, ["offered"])).toEqual([]);
  expect((await first.ask()).reply.text).toBe(EDIT);
});

test("a store that does not answer holds up no request for good, and costs it no approval", async () => {
  const home = temporaryHome();
  writeFileSync(join(home, "database.url"), await sharedDatabase(), { mode: 0o600 });
  const replies = [WRONG, WRONG, WRONG, '{"budget":1}'];
  const relay = await checkedRelay(() => ({ text: replies.shift() }), { contracts: { plan: PLAN }, home });
  await relay.ask();
  await answer(createLedger(relay.store, "here"), { id: 1, verdict: "approved", by: "me" }, home);
  await inTransaction(relay.store, async (db) => {
    await sql`lock table held_outputs`.execute(db);
    expect((await relay.ask()).reply.text).toBe('{"budget":1}');
  });
  expect((await relay.ask()).reply.text).toBe(WRONG);
});

test("a store that is broken changes nothing, and a request that no contract binds does not ask it", async () => {
  const relay = await start({ text: EDIT });
  await relay.store.schema.dropTable("held_outputs").execute();
  expect([(await relay.ask()).reply.text, relay.models()]).toEqual([EDIT, ["m"]]);

  const unbound = await start();
  await unbound.ask();
  await unbound.decide({ text: EDIT });
  writeFileSync(join(unbound.home, "contracts/plan.yaml"), `when: { model: other }${RULES}`);
  await unbound.restart();
  expect((await unbound.ask()).reply.text).toBe(WRONG);
});

test("the rest of an accepted call still has to meet its other contracts", async () => {
  const paths = "when: { tool: write }\nvalidations: [{ field: path, rules: [{ type: allowed_values, values: [a] }] }]";
  const relay = await start(writes("secrets"), { plan: ON_WRITE, where: paths });
  await relay.ask();
  expect((await relay.inReview())[0].evidence.candidates).toContain('write {"path":"secrets","content":"…"}');
  await relay.decide();
  expect((await relay.ask()).status).toBe(422);
  expect(await relay.sequel()).toMatchObject({ state: "failed", text: { en: expect.stringContaining("`where`") } });
});

test("an edit of a call's whole arguments has to be JSON, and is never made otherwise", async () => {
  const relay = await start(writes(), { plan: `when: { tool: write }${RULES}` });
  await relay.ask();
  await expect(relay.decide({ text: "budget: 1" })).rejects.toMatchObject({ problems: [{ rule: "unreadable" }] });
  expect((await relay.decide({ text: "budget: 1", despiteProblems: true })).next.en).toContain("no sound tool call");
  expect((await relay.ask()).status).toBe(422);
});

test("an edit is judged on the original's source, which is kept only for that", async () => {
  const plan = "when: { model: m }\nvalidations: [{ field: budget, rules: [{ type: agrees_with_source }] }]";
  const [relay, plain] = [await start(undefined, { plan }), await start()];
  const prompt = `The budget is 1,200. Key: sk-proj-${"aB3".repeat(20)}`;
  await Promise.all([relay.ask({ prompt }), plain.ask({ prompt })]);
  const sourceIn = async ({ store }) => (await store.selectFrom("held_outputs").select("source").execute())[0].source;
  expect([await sourceIn(plain), await sourceIn(relay)]).toEqual([null, expect.not.stringContaining("aB3")]);
  await expect(relay.decide({ text: '{"budget":1300}' })).rejects.toMatchObject({
    problems: [{ rule: "agrees_with_source" }],
  });
  await relay.decide({ text: EDIT });
  expect(await sourceIn(relay)).toBe(null);
  await expect(relay.decide({ text: WRONG })).rejects.toThrow("already approved");
});

test("a forced edit is kept exactly, and counts as wrong even for the model that wrote the same", async () => {
  const relay = await start();
  await Promise.all([relay.ask(), relay.ask()]);
  const odd = " \0\r\n\ud800 ";
  await relay.decide({ text: WRONG, despiteProblems: true });
  await relay.decide({ id: 2, text: odd, despiteProblems: true });
  expect((await relay.sequel(2)).accepted).toBe(odd);
  const [{ model }] = await relay.events();
  expect(await trackRecordOf(relay.store, "plan", model)).toEqual({ right: 0, wrong: 2 });
});

test("an edit that cannot be checked is not taken as sound", async () => {
  const { ask, home, store, decide } = await start();
  await ask();
  expect(await checkEdit(home, store, 1, " ")).toMatchObject([{ rule: "missing" }]);
  await expect(checkEdit(home, store, 1, EDIT, 9)).rejects.toThrow("no candidate 9");
  await expect(decide({ text: EDIT, verdict: "rejected" })).rejects.toThrow("only be approved");
  rmSync(join(home, "contracts/plan.yaml"));
  expect(await checkEdit(home, store, 1, EDIT)).toMatchObject([{ rule: "contract" }]);
});

test("the command line refuses a wrong edit, takes a file, and shows what came of it", async () => {
  const { ask, home } = await start();
  await ask();
  const refused = await clawmend(home, ["review", "approve", "1", "--text", WRONG]);
  expect([refused.exitCode, refused.stderr]).toEqual([1, expect.stringMatching(/--force.\n- budget: /)]);
  writeFileSync(join(home, "edit.json"), EDIT);
  await clawmend(home, ["review", "approve", "1", "--file", join(home, "edit.json")]);
  expect((await ask()).reply.text).toBe(EDIT);
  expect((await clawmend(home, ["review", "show", "1"])).stdout).toMatch(/Your edit is accepted. The program got it/);
});
