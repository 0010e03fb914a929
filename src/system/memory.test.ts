import { expect, test } from "vitest";
import { isTimeToCollect } from "./memory.ts";

test.each([
  ["during the start", 2000, 0, Infinity, false],
  ["once the start is over", 4000, 2000, Infinity, true],
  ["in a pause between turns", 60_000, 10_000, Infinity, false],
  ["well after a busy spell", 60_000, 20_000, 100, true],
  ["if it has hardly grown", 60_000, 40_000, 2, false],
])("whether to collect %s", (_, runningMs, quietMs, megabytes, expected) => {
  expect(isTimeToCollect({ runningMs, quietMs, grownBytes: megabytes * 2 ** 20 })).toBe(expected);
});
