import type { Range } from "../../../journal/statistics/figures.ts";
import type { Overview } from "../../contract.ts";
import { formatCount } from "../format.ts";
import { Notice } from "../parts/notice.tsx";
import { SaveFile } from "../parts/save-file.tsx";
import { Section } from "../parts/section.tsx";
import { Switch } from "../parts/switch.tsx";
import { pathOf } from "../state/api.ts";
import type { Cell } from "../state/cell.ts";
import { language, say } from "../state/preferences.ts";
import { W } from "../words.ts";
import { Chart } from "./chart.tsx";
import { FigureTable } from "./figure-table.tsx";

const CHARTED = ["saved", "duplicatesPrevented", "repairs", "corrections", "retryTokens", "answered"] as const;
const COUNTED = ["givenUp", "heldOutputs", "guardedDeletes"] as const;

export function Activity({ overview, period }: { overview: Overview; period: Cell<Range> }) {
  const range = period.get();
  const counts = [
    ...COUNTED.map((figure) => ({ label: W.figure[figure], count: overview.totals[figure] })),
    { label: W.unsettledEffects, count: overview.unsettledEffects },
  ];
  return (
    <Section title={W.activity} class="activity">
      <div class="spread">
        <Switch label={W.period} choices={W.range} cell={period} />
        <SaveFile
          label={W.saveReport}
          path={pathOf("/report", { range, language: language.get() })}
          name={`clawmend-report-${range}.html`}
        />
      </div>
      {!overview.isCounted && <Notice tone="waiting" words={W.catchingUp} />}
      <div class="charts" aria-busy={overview.range !== range}>
        {CHARTED.map((figure) => (
          <Chart key={figure} figure={figure} statistics={overview} />
        ))}
      </div>
      <div class="card">
        <dl class="counts">
          {counts.map(({ label, count }) => (
            <div key={label.en}>
              <dt>{say(label)}</dt>
              <dd>{formatCount(count)}</dd>
            </div>
          ))}
        </dl>
        <FigureTable figures={[...CHARTED, ...COUNTED]} statistics={overview} />
      </div>
    </Section>
  );
}
