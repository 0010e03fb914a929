import type { DrillState } from "../../contract.ts";
import { formatDuration } from "../format.ts";
import { Icon } from "../parts/icon.tsx";
import { Scrolls } from "../parts/scrolls.tsx";
import { Time } from "../parts/time.tsx";
import { say } from "../state/preferences.ts";
import { W } from "../words.ts";

export function DrillResults({ drill: { startedAt, results, problem } }: { drill: DrillState }) {
  const failuresFirst = [...results].sort((one, other) => Number(one.passed) - Number(other.passed));
  return (
    <div class="stack tight small">
      <p class="muted">{startedAt ? <Time at={startedAt} as="exact" /> : say(W.drillAbout)}</p>
      {problem && <p>{problem}</p>}
      {results.length > 0 && (
        <Scrolls label={W.drillResults}>
          <ul class="drill-results">
            {failuresFirst.map(({ name, passed, fired, recoveryMs, writes, problem }) => (
              <li key={name}>
                <div class="spread">
                  <span class={`verdict ${passed ? "good" : "bad"}`}>
                    <Icon name={passed ? "good" : "bad"} />
                    <span class="unseen">{say(passed ? W.passed : W.failed)}</span>
                    {name}
                  </span>
                  {recoveryMs === undefined
                    ? writes !== undefined && say(W.writes(writes))
                    : formatDuration(recoveryMs)}
                </div>
                <p class="muted">{problem ?? fired.join(", ")}</p>
              </li>
            ))}
          </ul>
        </Scrolls>
      )}
    </div>
  );
}
