import { sql } from "kysely";
import type { Store } from "../../store/store.ts";
import type { Counts } from "../../store/tables/journal.ts";
import { nowOf } from "../../store/vantage.ts";
import { HOUR_MS } from "../../system/time.ts";
import type { FailureClass } from "../event.ts";
import { addCounts, noCounts } from "./counts.ts";
import type { Figures, ProviderHealth, Range, Statistics } from "./figures.ts";
import { countNewEvents, SUMS, sumOf } from "./totals.ts";

const SHAPES: Record<Range, { count: number; hours: number }> = {
  "24h": { count: 24, hours: 1 },
  "7d": { count: 28, hours: 6 },
  "30d": { count: 30, hours: 24 },
};
const MOST_PROVIDERS = 20;
/** A view's share of the counting, of which `keepJournal` does the rest. */
const COUNTING_MS = 20;

export async function readStatistics(store: Store, range: Range, countingMs = COUNTING_MS): Promise<Statistics> {
  const deadline = performance.now() + countingMs;
  // A store that cannot be written still shows what it has.
  const isCounted = await countNewEvents(store, () => performance.now() > deadline).catch(() => false);
  const { count, hours } = SHAPES[range];
  const first = lastBucketStart(nowOf(store), hours) - (count - 1) * hours;
  const inRange = store
    .selectFrom("journal_totals")
    .where("hour", ">=", first)
    .where("hour", "<", first + count * hours);
  const bucket = sql<number>`(hour - ${sql.lit(first)}) / ${sql.lit(hours)}`.as("bucket");
  const rows = await inRange.select([bucket, "model"]).select(SUMS).groupBy(["bucket", "model"]).execute();
  const causes = await inRange
    .select(["model", "class", sumOf("faults").as("count")])
    .where("class", "!=", "")
    .groupBy(["model", "class"])
    .orderBy("count", "desc")
    .orderBy("class")
    .execute();

  const perBucket = (own: typeof rows): Counts[] => {
    const buckets = Array.from({ length: count }, noCounts);
    for (const row of own) addCounts(buckets[row.bucket] as Counts, row);
    return buckets;
  };
  const providers = [...Map.groupBy(rows, ({ model }) => model)]
    .map(([model, own]) => ({ model, own, ...sum(own) }))
    .filter(({ answered, faults }) => answered + faults > 0)
    .sort((a, b) => b.answered + b.faults - (a.answered + a.faults))
    .slice(0, MOST_PROVIDERS)
    .map(
      ({ model, own, answered, faults }): ProviderHealth => ({
        model,
        answered,
        faults,
        causes: causes
          .filter((one) => one.model === model)
          .map(({ class: cause, count }) => ({ class: cause as FailureClass, count })),
        buckets: perBucket(own).map(({ answered, faults }) => ({ answered, faults })),
      }),
    );
  return {
    range,
    bucketMs: hours * HOUR_MS,
    isCounted,
    totals: figuresOf(sum(rows)),
    buckets: perBucket(rows).map((counts, index) => ({ at: (first + index * hours) * HOUR_MS, ...figuresOf(counts) })),
    providers,
  };
}

/** In hours since the epoch. Days begin at this machine's midnight, to the hour. */
function lastBucketStart(now: number, hours: number): number {
  const hour = Math.floor(now / HOUR_MS);
  return hour - (new Date(hour * HOUR_MS).getHours() % hours);
}

function sum(rows: readonly Counts[]): Counts {
  const counts = noCounts();
  for (const row of rows) addCounts(counts, row);
  return counts;
}

function figuresOf(counts: Counts): Figures {
  const { answered, saved, repairs, corrections } = counts;
  return {
    answered,
    saved,
    givenUp: counts.given_up,
    duplicatesPrevented: counts.duplicates_prevented,
    repairs,
    corrections,
    heldOutputs: counts.held_outputs,
    guardedDeletes: counts.guarded_deletes,
    retryTokens: counts.retry_tokens,
  };
}
