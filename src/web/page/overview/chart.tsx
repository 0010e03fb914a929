import type { Figures, Statistics } from "../../../journal/statistics/figures.ts";
import { HOUR_MS } from "../../../system/time.ts";
import { formatCount, formatDate } from "../format.ts";
import { say } from "../state/preferences.ts";
import { W } from "../words.ts";
import { Bars } from "./bars.tsx";

export function Chart({ figure, statistics }: { figure: keyof Figures; statistics: Statistics }) {
  const { buckets, bucketMs, totals } = statistics;
  const values = buckets.map((bucket) => bucket[figure]);
  const peak = Math.max(0, ...values);
  return (
    <figure class="card chart">
      <figcaption>
        <span class="chart-name">{say(W.figure[figure])}</span>
        <strong class="total">{formatCount(totals[figure])}</strong>
      </figcaption>
      <span class="chart-note">{say(peak ? W.peak(formatCount(peak), bucketMs / HOUR_MS) : W.noneInPeriod)}</span>
      <Bars values={values} starts={buckets.map(({ at }) => at)} />
      <span class="chart-note axis">
        <span>{buckets[0] && formatDate(buckets[0].at, "day")}</span>
        <span>{say(W.now)}</span>
      </span>
    </figure>
  );
}
