import { sql } from "kysely";
import type { Config } from "../config/schema.ts";
import type { LazyStore } from "../store/lazy-store.ts";
import type { Store } from "../store/store.ts";
import { isShared } from "../store/vantage.ts";
import { repeat, warnOnce } from "../system/repeat.ts";
import { isBusy } from "../system/sqlite-busy.ts";
import { DAY_MS, MINUTE_MS } from "../system/time.ts";
import { pruneJournal } from "./retention.ts";
import { countNewEvents, countUncounted } from "./statistics/totals.ts";

const COUNT_EVERY_MS = 15_000;
const PRUNE_EVERY_MS = 10 * MINUTE_MS;
const BULK_EVENTS = 50_000;

export interface JournalUpkeep {
  store: LazyStore;
  config(): Config["journal"];
  warn(message: string): void;
  signal: AbortSignal;
}

/** Adds the journal up and keeps it within its limits, until the signal. Never rejects. */
export function keepJournal({ store: lazy, config, warn, signal }: JournalUpkeep): Promise<void> {
  let prunedAt = -Infinity;

  async function tidy(): Promise<void> {
    const store = await lazy.get();
    const uncounted = await countUncounted(store);
    await analyzeAfterBulkLoad(store, uncounted);
    if (uncounted > 0) await countNewEvents(store, () => signal.aborted);
    if (performance.now() - prunedAt <= PRUNE_EVERY_MS) return;
    const keep_days = config().keep_days + lazy.doubtedMs() / DAY_MS;
    await pruneJournal(store, { ...config(), keep_days }, signal);
    prunedAt = performance.now();
  }

  const report = warnOnce((error) => {
    if (!isBusy(error)) warn(`The journal cannot be tidied for now: ${error.message}`);
  });
  return repeat(tidy, { everyMs: COUNT_EVERY_MS, signal, warn: report });
}

/** Until autovacuum comes by, PostgreSQL would read the whole journal for each list of runs. */
export async function analyzeAfterBulkLoad(store: Store, uncounted: number): Promise<void> {
  if (!isShared(store) || uncounted < BULK_EVENTS) return;
  await sql`analyze (skip_locked) journal`.execute(store).catch(() => {});
}
