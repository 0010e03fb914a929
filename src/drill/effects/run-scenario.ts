import type { AnyEvent } from "../../journal/event.ts";
import { messageOf } from "../../system/message-of.ts";
import { type DrillResult, demand, inTime } from "../result.ts";
import { startEffectsRig } from "./rig.ts";
import type { EffectScenario } from "./scenarios.ts";

const STEPS: Record<string, string> = {
  attempt: "sent",
  lose_track: "unknown",
  block_repeat: "repeat blocked",
  answer_repeat: "stored result",
  confirm: "confirmed",
  prove_absent: "absent",
  approved: "approved",
};

export async function runEffectScenario(scenario: EffectScenario): Promise<DrillResult> {
  const { name, service, settings } = scenario;
  await using rig = await startEffectsRig(service, settings);
  const steps = async (): Promise<string> =>
    (await rig.events()).flatMap((event) => stepOf(event, service.offers) ?? []).join(" → ");
  let problem: string | undefined;
  try {
    await inTime(scenario.run(rig));
    demand(rig.writes() === scenario.writes, `the endpoint counted ${rig.writes()} writes, not ${scenario.writes}`);
    const taken = await steps();
    demand(taken === scenario.steps, `the journal has "${taken}", not "${scenario.steps}"`);
  } catch (error) {
    problem = messageOf(error);
  }
  return { name, passed: problem === undefined, fired: [await steps()], writes: rig.writes(), problem };
}

function stepOf({ action }: AnyEvent, offers: EffectScenario["service"]["offers"]): string | undefined {
  if (action === "reconcile") return offers === "replay" ? "replayed" : "looked up";
  return STEPS[action];
}
