import { describe, expect, it } from "vitest";
import { runKills, STEPS } from "./support/kill-harness.ts";

describe.runIf(process.platform === "linux")("SIGKILL while others race for the key", { timeout: 90_000 }, () => {
  it("causes no second write and no forgotten operation, at any step", async () => {
    const { counts, violations } = await runKills({ kills: STEPS.length, seed: 1 });
    expect(violations).toEqual([]);
    expect(Object.values(counts)).toEqual(STEPS.map(() => 1));
  });

  it("catches a runner that tries again when it does not know", async () => {
    const steps = STEPS.filter(({ at }) => at === "after write").map((step) => ({ ...step, checks: false }));
    const { violations } = await runKills({ kills: 2, seed: 1, steps, rival: "naive" });
    expect(violations.join("\n")).toMatch(/written \d times/);
  });
});
