import { useState } from "preact/hooks";
import type { Figures, Statistics } from "../../../journal/statistics/figures.ts";
import { formatCount } from "../format.ts";
import { Scrolls } from "../parts/scrolls.tsx";
import { Time } from "../parts/time.tsx";
import { say } from "../state/preferences.ts";
import { W } from "../words.ts";

export function FigureTable({ figures, statistics }: { figures: (keyof Figures)[]; statistics: Statistics }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details class="figure-table" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{say(W.allFigures)}</summary>
      {isOpen && (
        <Scrolls label={W.allFigures}>
          <table>
            <thead>
              <tr>
                <th scope="col">{say(W.from)}</th>
                {figures.map((figure) => (
                  <th key={figure} scope="col">
                    {say(W.figure[figure])}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {[...statistics.buckets].reverse().map((bucket) => (
                <tr key={bucket.at}>
                  <th scope="row">
                    <Time at={bucket.at} as="minute" />
                  </th>
                  {figures.map((figure) => (
                    <td key={figure}>{formatCount(bucket[figure])}</td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </Scrolls>
      )}
    </details>
  );
}
