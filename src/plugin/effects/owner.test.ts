import { expect, test } from "vitest";
import { startHost } from "../../../test/support/plugin-host.ts";
import { openItem } from "../../review/queue.ts";
import { openStore } from "../../store/store.ts";
import { inTransaction } from "../../store/transaction.ts";

const ITEM = { question: "action_send", subject: "s", evidence: { call: "message" }, language: "en", tellAt: 0 };

test.for([
  [0, /^Nothing waits/],
  [20, /^clawmend: 20 items .*\n.*#6\b.*#20\b.* 5 more\..*reject N$/s],
  [1005, /^clawmend: 1000 items .*\n.*#991\b.*#1005\b.*there may be more\.$/s],
])("/clawmend names the newest of %i items, and says if it has not counted all", async ([count, expected]) => {
  await using host = await startHost();
  await using store = await openStore(host.home);
  await inTransaction(store, async (locked) => {
    for (let opened = 0; opened < count; opened++) await openItem(locked, ITEM, 0);
  });
  expect(await host.command("")).toMatch(expected);
});
