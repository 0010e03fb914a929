// A simulated world of jobs, kills, late requests and a forgetful model, against the real ledger.
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { LOOKUP, SETTLE_MS, simulatedLedger, write } from "../../test/support/ledger.ts";
import { ON_POSTGRES } from "../../test/support/postgres.ts";
import { answerItem } from "./answer.ts";
import { prune } from "./prune.ts";
import { reconcile } from "./reconcile.ts";
import { follow, settle } from "./settle.ts";
import { nextState } from "./states.ts";
import { sweep } from "./upkeep.ts";

const pick = fc.nat(20);
const STEP = fc.oneof(
  {
    weight: 8,
    arbitrary: fc.record({
      is: fc.constant("call"),
      action: fc.nat(2),
      wording: fc.nat(1),
      request: fc.constantFrom("lands", "lands", "lands_late", "lost", "refused"),
      answer: fc.constantFrom("comes", "comes", "withheld", "comes_late", "backgrounded"),
      hasLookup: fc.boolean(),
    }),
  },
  { weight: 3, arbitrary: fc.record({ is: fc.constant("retry"), killed: fc.boolean() }) },
  { weight: 4, arbitrary: fc.record({ is: fc.constant("look"), pick, works: fc.constantFrom(true, true, false) }) },
  { weight: 3, arbitrary: fc.record({ is: fc.constant("wait"), ms: fc.constantFrom(1000, SETTLE_MS + 1000) }) },
  { weight: 2, arbitrary: fc.record({ is: fc.constant("late_answer"), pick }) },
  { weight: 2, arbitrary: fc.record({ is: fc.constant("owner"), pick, approves: fc.constantFrom(true, true, false) }) },
  { weight: 1, arbitrary: fc.record({ is: fc.constantFrom("sweep", "prune_others") }) },
);

const seen = { sent: 0, repeatsStopped: 0, secondTries: 0, approvals: 0, found: 0 };

function createWorld(ledger, scope) {
  /** Every request that left: `landsAt` is absent for one that never takes effect. */
  const requests = [];
  const answers = [];
  /** The wording under which this run has been shown an action's success. */
  let shown = new Map();
  let [pass, pid] = [0, Math.random()];
  const choose = (list, at) => list[at % list.length];
  const operations = async () => (await ledger.operations()).filter((operation) => operation.scope === scope);
  const items = async () => {
    const ids = (await operations()).map(({ id }) => id);
    return (await ledger.openItems()).filter(({ subject }) => ids.includes(subject));
  };
  const takesEffect = (action) => requests.filter((request) => request.action === action && request.landsAt);

  const steps = {
    async call({ action, request, answer, hasLookup, ...step }) {
      // A model rewords only what it has not seen succeed.
      const wording = shown.get(action) ?? step.wording;
      const words = write(`${action}/${wording}`, { lookup: hasLookup ? LOOKUP : undefined });
      const admission = await ledger.call(words, { scope, pass: String(pass), pid });
      if (admission.verdict !== "go") {
        if (takesEffect(action).length > 0) seen.repeatsStopped++;
        if (admission.verdict === "done") {
          expect(takesEffect(action), "called done, though it never happened").toHaveLength(1);
          shown.set(action, wording);
        }
        return;
      }
      const [{ ticket }] = admission.permits;
      seen.sent++;
      if (ticket.attempt > 1) seen.secondTries++;
      const landsAt = { lands: ledger.now(), lands_late: ledger.now() + SETTLE_MS / 2 }[request];
      requests.push({ action, id: ticket.id, landsAt });
      const truth = { lands: "confirmed", refused: "absent" }[request] ?? "unknown";
      const report = (is) =>
        settle(ledger, ticket, { outcome: { is, reason: "simulated" }, unseen: answer !== "comes" });
      if (answer === "backgrounded")
        await follow(ledger, ticket, { background: { sessionKey: "s", handle: "h" }, senders: {} });
      else await report(answer === "comes" ? truth : "unknown");
      if (answer === "comes" && truth === "confirmed") shown.set(action, wording);
      if (answer === "comes_late" || answer === "backgrounded") answers.push({ pid, deliver: () => report(truth) });
    },
    retry({ killed }) {
      if (killed) ledger.dead.add(pid);
      [pass, pid, shown] = [pass + 1, killed ? Math.random() : pid, new Map()];
    },
    async look({ pick, works }) {
      const operation = choose(await operations(), pick);
      const look = async () => {
        if (!works) return { is: "unsure", reason: "down" };
        const isThere = requests.some(({ id, landsAt }) => id === operation.id && landsAt <= ledger.now());
        if (isThere) seen.found++;
        return isThere ? { is: "present", receipt: "r" } : { is: "absent" };
      };
      if (operation) await reconcile(ledger, operation.id, { look });
    },
    wait: ({ ms }) => ledger.wait(ms),
    async late_answer({ pick }) {
      const [answer] = answers.splice(pick % answers.length, 1);
      if (answer && !ledger.dead.has(answer.pid)) await answer.deliver();
    },
    async owner({ pick, approves }) {
      const item = choose(await items(), pick);
      if (!item) return;
      // The owner has looked, and approves only what has not happened.
      const approve = approves && takesEffect(Number(/\d/.exec(item.evidence.call)[0])).length === 0;
      if (approve) seen.approvals++;
      await answerItem(ledger, item.id, approve ? "approved" : "rejected", "owner");
    },
    sweep: () => sweep(ledger),
    // Far longer than a run of this test lasts, so it takes only the scopes of earlier runs.
    prune_others: () => prune(ledger, 86_400_000),
  };

  async function check() {
    for (const action of [0, 1, 2]) expect(takesEffect(action).length, `action ${action}`).toBeLessThanOrEqual(1);
    const all = await operations();
    for (const { id } of requests.filter(({ landsAt }) => landsAt)) {
      expect(all.find((operation) => operation.id === id)?.state).toMatch(
        /^(attempted|unknown|reconciling|confirmed|abandoned)$/,
      );
    }
    const inReview = (await items()).map(({ subject }) => subject);
    expect(new Set(inReview).size).toBe(inReview.length);
    for (const { id, state, lookup, dueAt } of all) {
      if (state === "confirmed") expect(requests.some((request) => request.id === id && request.landsAt)).toBe(true);
      const isWatched = inReview.includes(id) || (dueAt !== undefined && (state === "attempted" || lookup));
      if (/^(prepared|attempted|unknown)$/.test(state))
        expect(isWatched, `${id} is ${state}, and forgotten`).toBeTruthy();
    }
  }

  /** With every process gone and a look-up that works, nothing stays open but what waits for the owner. */
  async function finish() {
    steps.retry({ killed: true });
    await sweep(ledger);
    ledger.wait(SETTLE_MS);
    for (const [at] of (await operations()).entries()) await steps.look({ pick: at, works: true });
    await check();
    for (const { id, state, lookup, review } of await operations()) {
      if (lookup && state !== "prepared") expect(state).toMatch(/^(confirmed|confirmed_absent|abandoned)$/);
      else expect(state === "unknown" || state === "prepared" ? review : state).toBeDefined();
      const history = await ledger.store
        .selectFrom("journal")
        .selectAll()
        .where("run", "=", id)
        .where("part", "=", "effects")
        .orderBy("id")
        .execute();
      const replayed = history.reduce(
        (before, { action }) => (/prepare|_repeat/.test(action) ? before : nextState(before, action)),
        "prepared",
      );
      expect(replayed).toBe(state);
    }
    await ledger.store.deleteFrom("operations").where("state", "in", ["unknown", "prepared"]).execute();
    await ledger.store.deleteFrom("review_items").execute();
    ledger.wait(2 * 86_400_000);
  }

  return { steps, check, finish };
}

test("no action happens twice, and no operation is forgotten", async () => {
  await using ledger = await simulatedLedger();
  let run = 0;
  const property = fc.asyncProperty(fc.array(STEP, { minLength: 10, maxLength: 40 }), async (steps) => {
    const world = createWorld(ledger, `job:${run++}`);
    for (const step of steps) {
      await world.steps[step.is](step);
      await world.check();
    }
    await world.finish();
  });
  await fc.assert(property, { seed: 1, numRuns: ON_POSTGRES ? 60 : 300 });
  // The world is lively enough for the property to mean something.
  for (const [what, count] of Object.entries(seen)) expect(count, what).toBeGreaterThan(ON_POSTGRES ? 0 : 20);
}, 120_000);
