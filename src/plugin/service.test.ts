import { expect, onTestFinished, test, vi } from "vitest";
import { startHost } from "../../test/support/plugin-host.ts";
import { doubtedMs } from "../store/doubted-time.ts";
import { readRunNote, saveRunNote } from "../store/runs.ts";
import { openStore } from "../store/store.ts";
import { DAY_MS } from "../system/time.ts";

test("the note that ties a job's retry to its scope does not age by a leap of the clock", async () => {
  onTestFinished(() => vi.useRealTimers());
  const now = Date.now();
  const setDay = (day) =>
    vi.useFakeTimers({ toFake: ["Date"], shouldAdvanceTime: true }).setSystemTime(now + day * DAY_MS);
  await using host = await startHost();
  await using store = await openStore(host.home);
  doubtedMs(host.home);
  await host.restart(async () => {
    setDay(-4);
    await saveRunNote(store, "run:old", {});
    setDay(0);
    await saveRunNote(store, "occurrence:j", {});
    setDay(5);
  });
  await vi.waitUntil(async () => !(await readRunNote(store, "run:old")), { timeout: 15_000 });
  expect(await readRunNote(store, "occurrence:j")).toEqual({});
});
