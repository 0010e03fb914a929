import { expect, test } from "vitest";
import { isTimeToCollect } from "./memory.ts";

const usage = (seconds, cpuMs, megabytes) => ({ at: seconds * 1000, cpuMs, residentBytes: megabytes * 2 ** 20 });

test.each([
  ["once the start is over", usage(4, 505, 100), undefined, true],
  ["while it is busy", usage(60, 600, 200), usage(4, 0, 80), false],
  ["after a busy spell", usage(60, 505, 200), usage(4, 0, 80), true],
  ["if it has hardly grown", usage(60, 505, 82), usage(4, 0, 80), false],
  ["after each of several turns", usage(10, 505, 90), usage(4, 0, 80), false],
])("whether to collect %s", (_, now, collected, expected) => {
  expect(isTimeToCollect(now, usage(0, 500, 100), collected)).toBe(expected);
});
