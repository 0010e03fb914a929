import { expect, test } from "vitest";
import { openStore } from "../src/store/store.ts";
import { DAY_MS } from "../src/system/time.ts";
import { serve, temporaryHome } from "./support/cli.ts";

test("serve adds old events up and then forgets them", { timeout: 60_000 }, async () => {
  const home = temporaryHome();
  await using store = await openStore(home);
  const answer = { part: "relay", model: "a/m", action: "answer", attempt: 1 };
  const events = [
    { ...answer, run: "old", at: Date.now() - 31 * DAY_MS },
    { ...answer, run: "new", at: Date.now() },
  ];
  await store.insertInto("journal").values(events).execute();
  await serve(home, []);
  const runs = () => store.selectFrom("journal").select("run").execute();
  // A round that finds the store locked leaves its work to the next, 15 s later.
  await expect.poll(runs, { timeout: 50_000 }).toEqual([{ run: "new" }]);
  expect(await store.selectFrom("journal_totals").select("answered").execute()).toEqual([
    { answered: 1 },
    { answered: 1 },
  ]);
});
