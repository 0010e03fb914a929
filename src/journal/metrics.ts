import { Counter, collectDefaultMetrics, Gauge, Registry } from "prom-client";
import { VERSION } from "../config/version.ts";
import type { LazyStore } from "../store/lazy-store.ts";
import { UNSETTLED } from "../store/operations.ts";
import type { Store } from "../store/store.ts";
import type { Counts } from "../store/tables/journal.ts";
import { hostOf, nowOf } from "../store/vantage.ts";
import { countNewEvents, SUMS } from "./statistics/totals.ts";

type Label = "model" | "class";

const COUNTERS: Record<keyof Counts, { name: string; help: string; labelNames: Label[] }> = {
  answered: { name: "requests_answered", help: "Requests that got a sound reply", labelNames: ["model"] },
  saved: { name: "requests_saved", help: "Requests answered after a failed attempt", labelNames: ["model"] },
  given_up: { name: "requests_given_up", help: "Requests that the relay ended with no answer", labelNames: ["model"] },
  faults: { name: "provider_faults", help: "Attempts that failed", labelNames: ["model", "class"] },
  retry_tokens: { name: "retry_tokens", help: "Tokens of attempts that were not delivered", labelNames: ["model"] },
  corrections: { name: "corrections", help: "Replies repaired, and corrections asked for", labelNames: ["model"] },
  held_outputs: { name: "outputs_held", help: "Outputs held for review", labelNames: ["model"] },
  duplicates_prevented: {
    name: "duplicates_prevented",
    help: "Repeats of a write that did not go out",
    labelNames: [],
  },
  guarded_deletes: {
    name: "deletes_guarded",
    help: "Deletes and overwrites kept in the trash or held",
    labelNames: [],
  },
  repairs: { name: "repairs", help: "Repairs of the install that were kept", labelNames: [] },
};
const COUNTING_MS = 1000;

export interface Metrics {
  contentType: string;
  text(): Promise<string>;
}

/** The counters are this host's, whichever of its processes did the work. The gauges are the whole store's. */
export function createMetrics(store: LazyStore): Metrics {
  const ofProcess = new Registry();
  collectDefaultMetrics({ register: ofProcess });
  gauge(ofProcess, "info", "The running version", ["version"]).set({ version: VERSION }, 1);
  return {
    contentType: ofProcess.contentType,
    async text() {
      const stored = await store
        .get()
        .then(readStored)
        .catch(() => undefined);
      const registry = stored ?? new Registry();
      gauge(registry, "store_up", "Whether the database can be read").set(Number(stored !== undefined));
      return Registry.merge([registry, ofProcess]).metrics();
    },
  };
}

function gauge(registry: Registry, name: string, help: string, labelNames: string[] = []): Gauge {
  return new Gauge({ name: `clawmend_${name}`, help, labelNames, registers: [registry] });
}

async function readStored(store: Store): Promise<Registry> {
  const registry = new Registry();
  await addCounters(registry, store);
  const count = store.fn.countAll<number>().as("count");

  const open = store.selectFrom("review_items").where("status", "=", "open");
  const items = await open.select([count, store.fn.min("opened_at").as("since")]).executeTakeFirstOrThrow();
  gauge(registry, "review_items_open", "Items that wait for a decision").set(items.count);
  const waitedMs = items.count > 0 ? nowOf(store) - Number(items.since) : 0;
  gauge(registry, "review_oldest_seconds", "How long the oldest of them has waited").set(waitedMs / 1000);

  const unsettled = store.selectFrom("operations").where("state", "in", UNSETTLED);
  const states = await unsettled.select(["state", count]).groupBy("state").execute();
  const operations = gauge(registry, "operations_unsettled", "Writes whose outcome is open", ["state"]);
  for (const state of UNSETTLED) operations.set({ state }, states.find((row) => row.state === state)?.count ?? 0);
  return registry;
}

async function addCounters(registry: Registry, store: Store): Promise<void> {
  const deadline = performance.now() + COUNTING_MS;
  await countNewEvents(store, () => performance.now() > deadline).catch(() => {});
  const own = store.selectFrom("journal_totals").where("host", "=", hostOf(store) ?? "");
  const rows = await own.select(["model", "class"]).select(SUMS).groupBy(["model", "class"]).execute();
  for (const [count, { name, help, labelNames }] of Object.entries(COUNTERS)) {
    const counter = new Counter({ name: `clawmend_${name}_total`, help, labelNames, registers: [registry] });
    // A model's series begin at 0, or `increase()` would miss their first event.
    for (const row of rows.filter((row) => labelNames.every((label) => row[label] !== ""))) {
      counter.inc(Object.fromEntries(labelNames.map((label) => [label, row[label]])), row[count as keyof Counts]);
    }
  }
}
