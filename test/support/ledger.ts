import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { admit } from "../../src/effects/admit.ts";
import { readNewest } from "../../src/effects/rows.ts";
import { listItems } from "../../src/review/queue.ts";
import { openStore } from "../../src/store/store.ts";
import { onThisRunsDatabase } from "./postgres.ts";

export const SETTLE_MS = 60_000;
export const LOOKUP = { kind: "rule", match: "https://api.test/*", fields: {} };

export const write = (payload, more) => ({
  intent: "http.send",
  target: "https://api.test/notes",
  payload,
  summary: `post ${payload}`,
  ...more,
});

/** A real store, with a clock and processes that the test controls. A process is alive until it is in `dead`. */
export async function simulatedLedger() {
  const home = onThisRunsDatabase(mkdtempSync(join(tmpdir(), "clawmend-ledger-")));
  const store = await openStore(home);
  const dead = new Set();
  let now = 1_800_000_000_000;
  const ledger = {
    store,
    host: "here",
    // It never stands still, so that steps have an order.
    now: () => ++now,
    isAlive: ({ pid }) => !dead.has(pid),
    livingSenders: (senders) => (senders?.process && !dead.has(senders.process.pid) ? [senders.process.pid] : []),
  };
  const scopeOf = (id, pass) => ({
    id,
    pass,
    task: "Post the news",
    language: "en",
    occurrence: id.startsWith("job:") ? { id, job: "" } : undefined,
  });

  return {
    ...ledger,
    home,
    dead,
    wait(ms) {
      now += ms;
    },
    callOf(writes, { scope = "job:1", pass = "first", pid = 1, ...more } = {}) {
      const holder = { process: { pid, born: "" } };
      return { scope: scopeOf(scope, pass), writes: [writes].flat(), holder, settleMs: () => SETTLE_MS, ...more };
    },
    call(writes, options) {
      return admit(ledger, this.callOf(writes, options));
    },
    operations: async () => (await readNewest(store, undefined, 10_000)).reverse(),
    openItems: () => listItems(store, "open", 10_000),
    async [Symbol.asyncDispose]() {
      await store.destroy();
      rmSync(home, { recursive: true });
    },
  };
}
