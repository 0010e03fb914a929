import { expect, test } from "vitest";
import { temporaryHome } from "../../../test/support/cli.ts";
import { openLedger } from "../../effects/ledger.ts";
import { openDesk } from "../../healer/repairs/desk.ts";
import { newRecord, saveRecord } from "../../healer/repairs/records.ts";
import { findItem } from "../../review/queue.ts";
import { answer } from "../answer.ts";
import { sequelOf } from "../sequel.ts";

const words = (text) => ({ en: text, zh: text });

test("an approved repair is followed to its own record", async () => {
  const home = temporaryHome();
  const ward = { home, install: { configFile: "/openclaw.json" } };
  const fix = { summary: words("Restart"), actions: [{ do: "gateway.restart" }] };
  const offer = { finding: { case: "gateway-down", detail: words("It is down") }, fix };
  await using ledger = await openLedger(home);
  await using desk = openDesk(ward);
  const id = await desk.ask(offer, "en");
  const sequel = async () => sequelOf(ledger, await findItem(ledger.store, id), home);
  expect(await sequel()).toBeUndefined();
  await answer(ledger, { id, verdict: "approved", by: "me" }, home);
  expect(await sequel()).toMatchObject({ state: "waiting", text: { en: expect.stringContaining("clawmend watch") } });

  await desk.withdraw(await desk.approved());
  const recordOf = (repair) => newRecord(ward, "heal", { ...repair, kind: "assisted" });
  saveRecord(home, { ...recordOf(offer), id: "200101-1", at: 1, state: "kept" });
  saveRecord(home, { ...recordOf({ ...offer, fix: { ...fix, actions: [] } }), id: "200101-2", state: "kept" });
  const record = recordOf(offer);
  saveRecord(home, { ...record, state: "rolled_back", failure: words("still down") });
  expect(await sequel()).toMatchObject({ state: "failed", text: { en: expect.stringContaining("still down") } });
  saveRecord(home, { ...record, state: "kept" });
  expect((await sequel()).state).toBe("done");
});
