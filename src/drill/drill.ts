import { createJournal } from "../journal/journal.ts";
import { createLazyStore } from "../store/lazy-store.ts";
import { runEffectScenario } from "./effects/run-scenario.ts";
import { EFFECT_SCENARIOS } from "./effects/scenarios.ts";
import type { DrillResult } from "./result.ts";
import { runScenario } from "./run-scenario.ts";
import { SCENARIOS } from "./scenarios.ts";

/** Few enough that, on a small machine, the scenarios do not distort each other's times. */
const AT_ONCE = 10;

/** Runs every scenario, and copies the relay's decisions to the journal in `home`, marked as a drill's. */
export async function runDrill(home: string, warn: (message: string) => void): Promise<DrillResult[]> {
  const store = createLazyStore(home);
  const journal = createJournal(store, warn);
  const results: DrillResult[] = [];
  const queue = SCENARIOS.entries();
  const work = async (): Promise<void> => {
    for (const [place, scenario] of queue) {
      const { result, events } = await runScenario(scenario);
      results[place] = result;
      for (const event of events) journal.record(event);
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  await journal.flush();
  await store.close();
  // Afterwards, since a commit that waits for the disk holds up every relay in this process.
  return [...results, ...(await Promise.all(EFFECT_SCENARIOS.map(runEffectScenario)))];
}
