import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { LOOKUP, SETTLE_MS, simulatedLedger, write } from "../../test/support/ledger.ts";
import { itemsToTell } from "../review/queue.ts";
import { DAY_MS, HOUR_MS } from "../system/time.ts";
import { admit } from "./admit.ts";
import { answerItem } from "./answer.ts";
import { prune } from "./prune.ts";
import { reconcile } from "./reconcile.ts";
import { resolve } from "./resolve.ts";
import { readResult } from "./rows.ts";
import { readWantedRuns } from "./runs-wanted.ts";
import { follow, settle } from "./settle.ts";
import { nextState, STATES } from "./states.ts";
import { sweep, sweepWithoutLooking } from "./upkeep.ts";

const RETRY = { pass: "second" };
const KEYED = { key: { lifetimeMs: HOUR_MS } };
let ledger = null;

beforeEach(async () => {
  ledger = await simulatedLedger();
});
afterEach(() => ledger[Symbol.asyncDispose]());

/** Makes a call that must go, and ends it so. */
async function send(writes, is, options) {
  const admission = await ledger.call(writes, options);
  expect(admission.verdict).toBe("go");
  const [permit] = admission.permits;
  if (is) await settle(ledger, permit.ticket, { outcome: { is, reason: "simulated" }, result: { text: "output" } });
  return permit;
}

const verdictOf = async (writes, options) => (await ledger.call(writes, options)).verdict;
const states = async () => (await ledger.operations()).map(({ state }) => state);
const questions = async () => (await ledger.openItems()).map(({ question }) => question);
const look = (id, is) => reconcile(ledger, id, { look: async () => ({ is, receipt: "r", reason: "down" }) });
const answer = async (verdict, at = 0) => answerItem(ledger, (await ledger.openItems())[at].id, verdict, "owner");

test("only a write that is known not to have gone out can be attempted", () => {
  expect(STATES.filter((state) => nextState(state, "attempt"))).toEqual(["prepared", "confirmed_absent"]);
});

describe("within one run", () => {
  test("different writes go, side by side too, and a repeat gets the stored result", async () => {
    await send(write("one"));
    await send(write("two"), "confirmed");
    await send(write("three"), "confirmed");
    expect([await verdictOf(write("one")), await verdictOf(write("two"))]).toEqual(["held", "done"]);
    expect(await questions()).toEqual([]);
  });

  test("after an unknown write, another target is free, and its own is not", async () => {
    await send(write("one"), "unknown");
    await send(write("one", { target: "https://api.test/other" }), "confirmed");
    expect(await verdictOf(write("one, reworded"))).toBe("held");
    expect(await questions()).toEqual(["effect_unknown", "effect_reworded"]);
  });

  test("a refused write may be mended and sent again", async () => {
    await send(write("one"), "absent");
    await send(write("one, mended"), "confirmed");
    expect(await ledger.operations()).toMatchObject([{ state: "confirmed", attempts: 2, summary: "post one, mended" }]);
  });

  test("a deployment goes again after local work, and not without", async () => {
    const deploy = write("prod", { dependsOnLocalState: true });
    await send(deploy, "confirmed", { revision: { before: "0", after: "1" } });
    expect(await verdictOf(deploy, { revision: { before: "1", after: "2" } })).toBe("done");
    expect(await verdictOf(deploy, { revision: { before: "2", after: "3" } })).toBe("go");
  });

  test("a switch can be turned back, but a message is not sent again", async () => {
    for (const position of ["on", "off", "on"]) await send(write(position, { replaceable: true }), "confirmed");
    expect(await verdictOf(write("on", { replaceable: true }))).toBe("done");
    for (const text of ["a", "b"]) await send(write(text, { target: "chat" }), "confirmed");
    expect(await verdictOf(write("a", { target: "chat" }))).toBe("done");
  });

  test("a script may fail and be run again, and needs no review until a retry asks for it", async () => {
    const script = write("", { onlyPossible: true });
    await send(script, "unknown");
    await send(script, "unknown");
    expect(await questions()).toEqual([]);
    expect(await verdictOf(script, RETRY)).toBe("held");
    expect(await questions()).toEqual(["effect_unknown"]);
  });

  test("a call with one write done and one new runs neither, and records nothing for the new", async () => {
    await send(write("one"), "confirmed");
    const both = [write("one"), write("two", { target: "other" })];
    expect(await ledger.call(both)).toMatchObject({ verdict: "held", decisions: [{ is: "done" }, { is: "send" }] });
    expect(await states()).toEqual(["confirmed"]);
  });

  test("two equal writes of one call are two operations", async () => {
    const { permits } = await ledger.call([write("one"), write("one")]);
    expect(new Set(permits.map(({ key }) => key)).size).toBe(2);
  });
});

describe("on a retry", () => {
  test("another write is held until the earlier one has been repeated exactly", async () => {
    await send(write("one"), "confirmed");
    expect(await verdictOf(write("two"), RETRY)).toBe("held");
    expect(await verdictOf(write("one"), RETRY)).toBe("done");
    await send(write("two"), "confirmed", RETRY);
    expect([await states(), await questions()]).toEqual([["confirmed", "confirmed"], []]);
  });

  test("other work does not free a deployment that an earlier run made", async () => {
    const deploy = write("prod", { dependsOnLocalState: true });
    await send(deploy, "confirmed");
    for (const before of ["0", "1"]) expect(await verdictOf(deploy, { ...RETRY, revision: { before } })).toBe("done");
  });

  test("a script that ended well is answered from its result, and is free with other arguments", async () => {
    await send(write("Paris", { onlyPossible: true }), "confirmed");
    expect(await verdictOf(write("Berlin", { onlyPossible: true }), RETRY)).toBe("go");
    expect(await verdictOf(write("Paris", { onlyPossible: true }), RETRY)).toBe("done");
  });

  test("a batch of held writes adds one line of history for each, not one for each pair", async () => {
    for (const row of [1, 2]) await send(write(`row ${row}`), "confirmed");
    for (const row of [3, 4, 5]) await ledger.call(write(`row ${row}`), RETRY);
    const blocks = ledger.store.selectFrom("journal").selectAll().where("action", "=", "block_repeat");
    expect(await blocks.execute()).toHaveLength(4);
  });

  test("another scope is free", async () => {
    await send(write("one"), "unknown");
    expect(await verdictOf(write("one"), { scope: "job:2" })).toBe("go");
  });

  test("a keyed write is replayed under its key, but not reworded and not once the key is old", async () => {
    const first = await send(write("pay", KEYED), "unknown");
    const replay = await send(write("pay", KEYED), "absent", RETRY);
    expect(replay.key).toBe(first.key);
    // A 409 for the replay says nothing of the first request.
    expect(await states()).toEqual(["unknown"]);
    expect(await verdictOf(write("pay more", KEYED), RETRY)).toBe("held");
    expect(await verdictOf(write("pay", { key: { ...KEYED.key, own: "another" } }), RETRY)).toBe("held");
    ledger.wait(KEYED.key.lifetimeMs * 0.95);
    expect(await verdictOf(write("pay", KEYED), RETRY)).toBe("held");
  });

  test("a write that lost its key on the way is not replayed", async () => {
    const { ticket } = await send(write("pay", KEYED));
    await settle(ledger, ticket, { outcome: { is: "unknown", reason: "cut" }, keyLost: true });
    expect(await verdictOf(write("pay", KEYED), RETRY)).toBe("held");
  });

  test("a refused write gets a new key, since the service would replay the refusal", async () => {
    const first = await send(write("pay", KEYED), "absent");
    expect((await send(write("pay", KEYED), "confirmed")).key).not.toBe(first.key);
  });
});

describe("settling", () => {
  test("an attempt whose process died is unknown, and a late result still settles it", async () => {
    const { ticket } = await send(write("one"));
    await sweep(ledger);
    expect(await states()).toEqual(["attempted"]);
    ledger.dead.add(1);
    await sweep(ledger);
    expect([await states(), await questions()]).toEqual([["unknown"], ["effect_unknown"]]);
    await settle(ledger, ticket, { outcome: { is: "confirmed" } });
    expect([await states(), await questions()]).toEqual([["confirmed"], []]);
  });

  test("another host's attempt is not judged by our processes, nor looked up by us", async () => {
    const { ticket } = await send(write("one", { lookup: LOOKUP }));
    const elsewhere = { ...ledger, host: "there", isAlive: () => false };
    await sweep(elsewhere);
    expect(await states()).toEqual(["attempted"]);
    await settle(ledger, ticket, { outcome: { is: "unknown", reason: "cut" } });
    await reconcile(elsewhere, ticket.id, { look: async () => ({ is: "present", receipt: "r" }) });
    expect(await states()).toEqual(["unknown"]);
  });

  test("a backgrounded command stays attempted while it lives, even without its gateway", async () => {
    const { ticket } = await send(write("deploy"));
    await follow(ledger, ticket, { background: { sessionKey: "s", handle: "h" }, senders: { process: { pid: 2 } } });
    expect(await verdictOf(write("deploy, reworded"))).toBe("held");
    ledger.dead.add(1);
    ledger.wait(DAY_MS);
    await sweep(ledger);
    expect([await states(), await questions()]).toEqual([["attempted"], []]);
    ledger.dead.add(2);
    await sweep(ledger);
    expect(await states()).toEqual(["unknown"]);
  });

  test("absence needs a dead sender, and the settling time after that", async () => {
    const { ticket } = await send(write("one", { lookup: LOOKUP }), "unknown", { senders: { process: { pid: 2 } } });
    ledger.wait(2 * SETTLE_MS);
    expect((await look(ticket.id, "absent")).state).toBe("unknown");
    await expect(resolve(ledger, ticket.id, { is: "absent" }, "owner")).rejects.toThrow("still running (pid 2)");
    ledger.dead.add(2);
    expect((await look(ticket.id, "absent")).state).toBe("unknown");
    ledger.wait(SETTLE_MS);
    expect((await look(ticket.id, "absent")).state).toBe("confirmed_absent");
  });

  test("a slow look-up that began too early proves nothing", async () => {
    const { ticket } = await send(write("one", { lookup: LOOKUP }), "unknown");
    const slowly = async () => ledger.wait(SETTLE_MS + 1000) ?? { is: "absent" };
    expect((await reconcile(ledger, ticket.id, { look: slowly })).state).toBe("unknown");
  });

  test("look-ups back off, go to review when unsure, and leave it when they find the write", async () => {
    const { ticket } = await send(write("one", { lookup: LOOKUP }), "unknown");
    expect(await questions()).toEqual([]);
    const pauses = [];
    for (let looks = 0; looks < 6; looks++) {
      const { dueAt } = await look(ticket.id, "unsure");
      pauses.push(Math.round((dueAt - ledger.now()) / 1000));
      ledger.wait(dueAt - ledger.now());
    }
    expect(pauses).toEqual([5, 15, 40, 120, 300, 900]);
    expect(await ledger.openItems()).toMatchObject([{ evidence: { lastLook: "down", call: "post one" } }]);
    expect(await look(ticket.id, "present")).toMatchObject({ state: "confirmed", receipt: "r" });
    expect(await questions()).toEqual([]);
  });

  test("a look-up that nobody makes goes to review", async () => {
    await send(write("one", { lookup: LOOKUP }), "unknown");
    await sweepWithoutLooking(ledger);
    expect(await questions()).toEqual([]);
    ledger.wait(180_000);
    await sweepWithoutLooking(ledger);
    expect(await questions()).toEqual(["effect_unknown"]);
  });

  test("the first attempt's late refusal does not free the second", async () => {
    const first = await send(write("one"), "unknown");
    await answer("approved");
    await send(write("one"), undefined, RETRY);
    await settle(ledger, first.ticket, { outcome: { is: "absent", reason: "refused" } });
    expect(await states()).toEqual(["attempted"]);
  });

  test("a job whose retry we turned away is owed one run when the write proves absent, and then the owner is asked", async () => {
    for (const [pass, owed, asked] of [
      ["second", 1, []],
      ["fourth", 0, ["effect_absent"]],
    ]) {
      await ledger.store.updateTable("occurrences").set({ run_wanted_at: null }).execute();
      const { ticket } = await send(write("one", { lookup: LOOKUP }), "unknown", { pass: `before ${pass}` });
      expect(await verdictOf(write(`one, ${pass} wording`), { pass })).toBe("held");
      ledger.wait(SETTLE_MS);
      await look(ticket.id, "absent");
      expect([(await readWantedRuns(ledger.store)).length, await questions()]).toEqual([owed, asked]);
    }
  });
});

describe("review", () => {
  test("silence is not consent", async () => {
    await send(write("one"), "unknown");
    ledger.wait(400 * DAY_MS);
    await sweep(ledger);
    await prune(ledger, DAY_MS);
    expect([await verdictOf(write("one"), RETRY), await questions()]).toEqual(["held", ["effect_unknown"]]);
  });

  test("an approval allows one try, of that operation alone", async () => {
    await send(write("one"), "unknown");
    await send(write("one", { target: "other" }), "unknown");
    const { item } = await answer("approved");
    expect(await verdictOf(write("one", { target: "other" }), RETRY)).toBe("held");
    expect(await verdictOf(write("one, but ten times as much"), RETRY)).toBe("held");
    await send(write("one"), "unknown", RETRY);
    expect(await verdictOf(write("one"), { pass: "third" })).toBe("held");
    await expect(answerItem(ledger, item.id, "approved", "other")).rejects.toThrow("already approved by owner");
  });

  test("an approval of a held call is for those very words", async () => {
    await send(write("one"), "confirmed");
    await ledger.call(write("two"), RETRY);
    await answer("approved");
    expect(await verdictOf(write("one, reworded"), { pass: "third" })).toBe("held");
    expect(await verdictOf(write("two"), { pass: "third" })).toBe("go");
  });

  test("a rejected write is not tried again, in any words", async () => {
    await send(write("one"), "unknown");
    await answer("rejected");
    expect([await verdictOf(write("one"), RETRY), await verdictOf(write("uno"), RETRY)]).toEqual(["held", "held"]);
  });

  test("an approval waits for a sender that is still alive, and lapses if the write then turns up", async () => {
    const { ticket } = await send(write("one"), "unknown", { senders: { process: { pid: 2 } } });
    expect((await answer("approved")).next.en).toContain("still running");
    expect(await verdictOf(write("one"), RETRY)).toBe("held");
    await settle(ledger, ticket, { outcome: { is: "confirmed" } });
    ledger.dead.add(2);
    await sweep(ledger);
    expect([await states(), await readWantedRuns(ledger.store)]).toEqual([["confirmed"], []]);
  });

  test("the owner is told after a pause in which it may settle itself", async () => {
    await send(write("one"), "unknown");
    expect(await itemsToTell(ledger.store, ledger.now())).toEqual([]);
    expect(await itemsToTell(ledger.store, ledger.now() + 10_000)).toHaveLength(1);
  });
});

describe("pruning", () => {
  test("drops old settled scopes, and keeps a scope with anything unsettled whole", async () => {
    for (let job = 0; job < 250; job++) await send(write("one"), "confirmed", { scope: `job:old-${job}` });
    await send(write("done"), "confirmed");
    await send(write("open", { target: "other" }), "unknown");
    await send(write("running"), undefined, { scope: "turn:1" });
    ledger.wait(31 * DAY_MS);
    await send(write("recent"), "confirmed", { scope: "turn:2" });
    await prune(ledger, 30 * DAY_MS);
    const kept = (await ledger.operations()).map(({ summary }) => summary);
    expect(kept).toEqual(["post done", "post open", "post running", "post recent"]);
    const rows = (table, column) => ledger.store.selectFrom(table).select(column).distinct().execute();
    expect([(await rows("journal", "run")).length, await rows("occurrences", "id")]).toEqual([4, [{ id: "job:1" }]]);
  });

  test("forgets a caller's output, and never its key", async () => {
    const call = ledger.callOf(write("one"), { scope: "key:k" });
    call.scope.callerKey = "k";
    const { permits } = await admit(ledger, call);
    await settle(ledger, permits[0].ticket, { outcome: { is: "confirmed" }, result: { text: "output" } });
    ledger.wait(31 * DAY_MS);
    await prune(ledger, 30 * DAY_MS);
    expect(await readResult(ledger.store, permits[0].ticket.id)).toBeUndefined();
    expect((await admit(ledger, call)).verdict).toBe("done");
  });
});
