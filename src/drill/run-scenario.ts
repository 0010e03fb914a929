import type { JournalEvent } from "../journal/event.ts";
import { messageOf } from "../system/message-of.ts";
import { type DrillResult, demand, firedIn, inTime } from "./result.ts";
import { startRig } from "./rig.ts";
import type { Scenario } from "./scenarios.ts";

export async function runScenario(scenario: Scenario): Promise<{ result: DrillResult; events: JournalEvent[] }> {
  const { name, script, settings, config, contracts, fires } = scenario;
  await using rig = await startRig(script, settings, config, contracts);
  const startedAt = performance.now();
  let outcome: Pick<DrillResult, "recoveryMs" | "problem">;
  try {
    const own = await inTime(scenario.run(rig));
    outcome = { recoveryMs: Math.round(typeof own === "number" ? own : performance.now() - startedAt) };
    const fired = (await rig.events()).some(({ action }) => action === fires);
    demand(fired, `the journal has no "${fires}"`);
  } catch (error) {
    outcome = { problem: messageOf(error) };
  }
  const events = (await rig.events()).map(
    ({ id: _, ...event }): JournalEvent => ({ ...event, part: "drill", model: `drill/${name}` }),
  );
  return { result: { name, passed: outcome.problem === undefined, fired: firedIn(events), ...outcome }, events };
}
