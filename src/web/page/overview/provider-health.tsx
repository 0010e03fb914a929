import { describeCause } from "../../../journal/causes.ts";
import type { Statistics } from "../../../journal/statistics/figures.ts";
import { formatCount, formatShare, reveal } from "../format.ts";
import { Section } from "../parts/section.tsx";
import { language, say } from "../state/preferences.ts";
import { W } from "../words.ts";
import { Bars } from "./bars.tsx";

const CAUSES_SHOWN = 3;

export function ProviderHealth({ statistics: { providers, buckets: periods } }: { statistics: Statistics }) {
  const starts = periods.map(({ at }) => at);
  return (
    <Section title={W.providerHealth}>
      {providers.length === 0 ? (
        <p class="card padded muted">{say(W.noTurns)}</p>
      ) : (
        <>
          <ul class="card rows">
            {providers.map(({ model, answered, faults, causes, buckets }) => {
              const scale = Math.max(...buckets.flatMap((bucket) => [bucket.answered, bucket.faults]));
              return (
                <li key={model} class="provider">
                  <div>
                    <strong>{reveal(model)}</strong>
                    <p class="small">
                      <strong>{formatShare(answered, answered + faults || 1)}</strong> {say(W.attemptsAnswered)}
                    </p>
                    <p class="muted small">{say(W.providerCounts(formatCount(answered), formatCount(faults)))}</p>
                  </div>
                  <div>
                    <Bars values={buckets.map((bucket) => bucket.answered)} starts={starts} scale={scale} />
                    <Bars values={buckets.map((bucket) => bucket.faults)} starts={starts} scale={scale} hangs />
                  </div>
                  <ul class="causes muted small">
                    {causes.slice(0, CAUSES_SHOWN).map((cause) => (
                      <li key={cause.class}>
                        {formatCount(cause.count)} × {describeCause(cause.class, language.get())}
                      </li>
                    ))}
                  </ul>
                </li>
              );
            })}
          </ul>
          <p class="muted small">{say(W.providerLegend)}</p>
        </>
      )}
    </Section>
  );
}
