import { expect, onTestFinished, test, vi } from "vitest";
import { STORE_PATIENCE_MS, watchStore } from "./store-health.ts";

test("a silent database holds up no answer, counts as down, and is asked once", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  const { promise, reject } = Promise.withResolvers();
  const get = vi.fn(() => promise);
  const ask = watchStore({ get });
  expect(await ask(1)).toEqual({ state: "unknown" });
  vi.advanceTimersByTime(STORE_PATIENCE_MS);
  expect(await ask(1)).toMatchObject({ state: "down" });
  reject(new Error("No way to postgres://ann:hunter2@db/x"));
  expect(await ask(1000)).toEqual({ state: "down", error: "No way to postgres://ann:[redacted]@db/x" });
  expect(get).toHaveBeenCalledOnce();
});
