import { expect, onTestFinished, test, vi } from "vitest";
import { simulatedLedger, write } from "../../../test/support/ledger.ts";
import { EXITED, startHost } from "../../../test/support/plugin-host.ts";
import { openLedger } from "../../effects/ledger.ts";
import { reconcile } from "../../effects/reconcile.ts";
import { readNewest } from "../../effects/rows.ts";
import { DAY_MS, HOUR_MS } from "../../system/time.ts";
import { CHECK_EVERY_MS, watchSilentEnds } from "./silent-ends.ts";

vi.mock("openclaw/plugin-sdk/exec-approvals-runtime", () => ({ loadExecApprovals: () => ({}) }));

test("a call that is running when the clock leaps ahead is not proven absent, and so not made twice", async () => {
  await using host = await startHost({ effects: { settle: "0s", rules: [{ command: "ship", check: "exit 3" }] } });
  const run = await host.startRun();
  const call = await run.begin("exec", { command: "ship" });
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + DAY_MS, shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());

  await using ledger = await openLedger(host.home);
  const [{ id }] = await readNewest(ledger.store, undefined, 1);
  expect((await reconcile(ledger, id, { look: async () => ({ is: "absent" }) })).state).toBe("attempted");
  expect(await run.exec("ship")).toContain("still running");
  await call.end(EXITED(0));
  expect(await host.states()).toEqual(["confirmed"]);
});

test("a call whose result never comes is unknown once it has been watched for two hours, whatever the clock says", async () => {
  await using ledger = await simulatedLedger();
  await ledger.call(write("one"));
  const [open, { check }] = [await ledger.operations(), watchSilentEnds({})];
  ledger.wait(DAY_MS);
  for (let watchedMs = 0; watchedMs < 2 * HOUR_MS; watchedMs += CHECK_EVERY_MS) await check(ledger, open);
  expect(await ledger.operations()).toMatchObject([{ state: "attempted" }]);
  await check(ledger, open);
  expect(await ledger.operations()).toMatchObject([{ state: "unknown", reason: "the call never gave a result" }]);
});
