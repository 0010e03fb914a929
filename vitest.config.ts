import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

// A developer's own database must never be reached from a test.
for (const name of Object.keys(process.env)) {
  if (/^(CLAWMEND_DATABASE_URL$|CLAWMEND_TEST_SERVER$|PG[A-Z])/.test(name)) delete process.env[name];
}

const globalSetup = "test/support/postgres-setup.ts";

/** The suites that run a second time, with every home's store in PostgreSQL. */
const ON_BOTH_DATABASES = [
  "src/store/store.test.ts",
  "src/effects/{ledger,model}.test.ts",
  "src/output/held/*.test.ts",
  "src/journal/{retention,statistics/*,timeline/*}.test.ts",
  "src/plugin/effects/sensitive.test.ts",
  "test/{run,api,notifications}.test.ts",
];

// Tests spend much of their time waiting, so even two cores have room for two gateways, and then for three other files.
const FIRST = { sequence: { groupOrder: 0 }, maxWorkers: Math.max(2, availableParallelism() - 1) };
const THEN = { sequence: { groupOrder: 1 }, maxWorkers: Math.max(3, availableParallelism() - 1), globalSetup };

export default defineConfig({
  test: {
    projects: [
      { test: { name: "unit", include: ["src/**/*.test.ts", "test/**/*.test.ts"], testTimeout: 30_000, ...THEN } },
      {
        test: {
          name: "postgres",
          include: ON_BOTH_DATABASES,
          env: { CLAWMEND_TEST_STORE: "postgres" },
          testTimeout: 60_000,
          ...THEN,
        },
      },
      { test: { name: "e2e", include: ["e2e/*.test.ts"], testTimeout: 300_000, hookTimeout: 300_000, ...FIRST } },
    ],
  },
});
