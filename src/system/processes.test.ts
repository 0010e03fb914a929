import { expect, onTestFinished, test, vi } from "vitest";
import { HOUR_MS } from "./time.ts";

test("off Linux, a process is known to be alive after the clock has been set", async () => {
  const platform = vi.spyOn(process, "platform", "get").mockReturnValue("darwin");
  vi.resetModules();
  const { isAlive, thisProcess } = await import("./processes.ts").finally(() => platform.mockRestore());
  expect(isAlive(thisProcess())).toBe(true);
  vi.setSystemTime(Date.now() + HOUR_MS);
  onTestFinished(() => void vi.useRealTimers());
  expect(isAlive(thisProcess())).toBe(true);
});
