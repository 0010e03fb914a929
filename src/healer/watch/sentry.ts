import { findService } from "../../openclaw/service/find.ts";
import { isAnswering } from "../gateway/evidence.ts";
import { isUpdating } from "../gateway/updating.ts";
import { variablesOf, type Witness } from "../gateway/witness.ts";
import type { Ward } from "../patient.ts";
import { createClinic } from "./clinic.ts";
import type { Complaints } from "./complaints.ts";
import type { Log } from "./log.ts";
import { createLookout, createStopwatch } from "./lookout.ts";
import { isThisSession, type Memory, thisSession } from "./memory.ts";
import { NOTICES, symptomOf } from "./notices.ts";
import { awaitsStart, beginVigil, decide, type Observation, type Step, type Vigil } from "./policy.ts";
import { endOfStep } from "./worth-healing.ts";

/** Plugins, channels and the relay come up after the gateway has said that it is ready. */
const CHECK_AFTER_BOOT_MS = 20_000;

export interface Post {
  ward(): Ward;
  isManaged: boolean;
  memory: Memory;
  complaints: Complaints;
  log: Log;
  signal: AbortSignal;
}

/** Shows the policy what the gateway does, and carries out what it decides. */
export interface Sentry {
  vigil(): Vigil;
  /** Starts whatever heal is due, and does not wait for it. */
  look(): Promise<void>;
  /** The last step is over too, so its diagnosis has been written. */
  hasGivenUp(): boolean;
}

export function createSentry({ ward, isManaged, memory, complaints, log, signal }: Post): Sentry {
  const clinic = createClinic(memory, log, signal);
  const [lookAtGateway, stopwatch] = [createLookout(), createStopwatch()];
  const isOursToStart = !isManaged && !findService(ward().install, ward().env);
  let vigil = beginVigil(isOursToStart && !isThisSession(memory.sawGatewayIn));
  let stepState: Observation["step"] = "over";
  let witnessedPid: number | undefined = 0;
  let variables: Witness["variables"];
  const witnessed = (): Ward & Witness => ({ ...ward(), variables, keepsStop: !vigil.isWanted });

  async function observe(): Promise<Observation> {
    const isIdle = stepState !== "running" && (vigil.phase === "resting" || vigil.hasGivenUp);
    const gateway = await lookAtGateway(ward(), isIdle);
    if (isAnswering(gateway) && witnessedPid !== gateway.process?.pid) {
      witnessedPid = gateway.process?.pid;
      variables = variablesOf(witnessedPid);
    }
    const [hasChanged, step] = [complaints.followEdits(vigil.now), stepState];
    if (step !== "running") stepState = "over";
    return { gateway, elapsedMs: stopwatch(), step, hasChanged, isUpdating: false };
  }

  function moveTo(next: Vigil): void {
    const before = vigil;
    vigil = next;
    memory.hasGivenUp = vigil.hasGivenUp;
    if (vigil.phase !== before.phase) onPhase(vigil);
    // At login, the gateway is started beside us.
    if (before.phase === "unseen" && awaitsStart(vigil)) complaints.suspectEdit(vigil.now);
    if (vigil.hasGivenUp && !before.hasGivenUp) log("waiting", "Nothing more is tried until something changes.");
  }

  function onPhase({ phase, now }: Vigil): void {
    if (phase === "unseen") return;
    const [event, symptom] = NOTICES[phase];
    log(event, symptom);
    memory.gateway = symptom;
    if (phase === "serving" || phase === "busy") memory.sawGatewayIn = thisSession();
    if (phase === "serving") complaints.add(phase, { reason: "routine", symptom }, now + CHECK_AFTER_BOOT_MS);
    if (phase === "reviving") complaints.add(phase, { reason: "routine", symptom }, now);
  }

  async function takeStep(step: Step): Promise<void> {
    const symptom = symptomOf(step, vigil);
    if (step !== "recheck") log("healing", ward().settings.auto_heal ? symptom : `${symptom} Only diagnosing.`);
    stepState = "running";
    const outcome = await clinic.treat(witnessed(), { reason: step, symptom, isServing: false });
    // The heal has seen every edit so far, and its own must not look like a reason to try again.
    if (vigil.phase === "down" || vigil.phase === "frozen") complaints.forgetEdit();
    stepState = ward().settings.auto_heal ? endOfStep(outcome) : "failed";
  }

  async function lookIntoComplaint(): Promise<void> {
    const { phase, now } = vigil;
    const mayLook = awaitsStart(vigil) || phase === "serving" || phase === "reviving";
    const due = mayLook && !clinic.isBusy() && complaints.due(now, awaitsStart(vigil));
    if (!due || (await isUpdating(ward()))) return;
    due.take();
    const { reason, symptom } = due.complaint;
    if (reason === "edit" || reason === "complaint") log("trigger", symptom);
    void clinic.treat(witnessed(), { reason, symptom, isServing: phase === "serving" }).then((outcome) => {
      if ((reason === "edit" || reason === "prepare") && outcome?.repairs.length)
        complaints.noteRepairedEdit(vigil.now);
    });
  }

  return {
    vigil: () => vigil,
    hasGivenUp: () => vigil.hasGivenUp && stepState !== "running",
    async look() {
      const seen = await observe();
      let next = decide(vigil, seen);
      // That question is costly, so it is asked only before acting.
      if (next.step && (await isUpdating(ward()))) next = decide(vigil, { ...seen, isUpdating: true });
      moveTo(next.vigil);
      if (next.step && !signal.aborted) void takeStep(next.step);
      else await lookIntoComplaint();
    },
  };
}
