import type { Words } from "../../../journal/causes.ts";
import type { DrillState } from "../../contract.ts";
import { Button } from "../parts/button.tsx";
import { Icon } from "../parts/icon.tsx";
import { Result } from "../parts/result.tsx";
import { write } from "../state/api.ts";
import { useMayDecide } from "../state/me.ts";
import { say } from "../state/preferences.ts";
import { useAction } from "../state/use-action.ts";
import type { Reading } from "../state/use-read.ts";
import { W } from "../words.ts";
import { DrillResults } from "./drill-results.tsx";

const TONES = { never: "off", running: "waiting", passed: "good", failed: "bad" } as const;

function summaryOf({ state, results }: DrillState): Words {
  if (state === "never") return W.drillNever;
  if (state === "running") return W.drillRunning;
  return results.length ? W.drillScore(results.filter(({ passed }) => passed).length, results.length) : W.drillBroke;
}

export function Drill({ reading: { data, replace } }: { reading: Reading<DrillState> }) {
  const { isBusy, failure, run } = useAction();
  const mayDecide = useMayDecide();
  const drill = data ?? { state: "never", results: [] };
  const start = () => run(async () => replace(await write("/drill", undefined, {})));
  return (
    <div class="stack tight">
      {mayDecide && (
        <Button look="primary" isBusy={isBusy || drill.state === "running"} onPress={start}>
          {say(W.runDrill)}
        </Button>
      )}
      <Result failure={failure} />
      <details class="drill">
        <summary>
          <span class={`verdict ${TONES[drill.state]}`} role="status">
            <Icon name={TONES[drill.state]} />
            {say(summaryOf(drill))}
          </span>
        </summary>
        <DrillResults drill={drill} />
      </details>
    </div>
  );
}
