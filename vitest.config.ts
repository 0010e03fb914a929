import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    // Most of a gateway's test is spent waiting for OpenClaw's own delays, so even two cores have room for two files.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    projects: [
      { test: { name: "unit", include: ["src/**/*.test.ts", "test/**/*.test.ts"], testTimeout: 30_000 } },
      { test: { name: "e2e", include: ["e2e/*.test.ts"], testTimeout: 300_000, hookTimeout: 300_000 } },
    ],
  },
});
