import { setTimeout as sleep } from "node:timers/promises";
import { findService } from "../../openclaw/service/find.ts";
import { raiseAlert } from "../../review/notify/alerts.ts";
import { languageFor } from "../escalation/language.ts";
import { isAnswering } from "../gateway/evidence.ts";
import { isUpdating } from "../gateway/find.ts";
import { variablesOf, type Witness } from "../gateway/witness.ts";
import type { Ward } from "../patient.ts";
import { createClinic } from "./clinic.ts";
import { createComplaints } from "./complaints.ts";
import { followFiles } from "./files.ts";
import { type Note, takeNotes } from "./inbox.ts";
import { runJob } from "./job.ts";
import type { Log } from "./log.ts";
import { createLookout, createStopwatch } from "./lookout.ts";
import { isThisSession, readMemory, thisSession, writeMemory } from "./memory.ts";
import { NOTICES, symptomOf } from "./notices.ts";
import { awaitsStart, beginVigil, decide, type Observation, type Step, type Vigil } from "./policy.ts";
import { createUpkeep } from "./upkeep.ts";
import { endOfStep } from "./worth-healing.ts";

const LOOK_EVERY_MS = 500;
/** Plugins, channels and the relay come up after the gateway has said that it is ready. */
const CHECK_AFTER_BOOT_MS = 20_000;
const COMPLAINTS = { turn_failed: "A turn failed", spawn_failed: "An agent failed to spawn" };

export interface Watch {
  /** With the latest settings. */
  ward(): Ward;
  folder: string;
  /** Started by a service manager. It then starts no gateway that has not crashed: its owner may use a terminal. */
  isManaged: boolean;
  log: Log;
  stopping: AbortController;
}

/** Runs until `stopping` is aborted. Whatever fails in one look is logged, and the next look is taken all the same. */
export async function keepWatch({ ward, folder, isManaged, log, stopping }: Watch): Promise<void> {
  const { signal } = stopping;
  const memory = { ...readMemory(folder), pid: process.pid };
  const complaints = createComplaints(followFiles(ward()));
  const clinic = createClinic(memory, log, signal);
  const keepUp = createUpkeep(memory, log, signal);
  const [look, stopwatch] = [createLookout(), createStopwatch()];
  const isOursToStart = !isManaged && !findService(ward().install, ward().env);
  let vigil = beginVigil(isOursToStart && !isThisSession(memory.sawGatewayIn));
  let stepState: Observation["step"] = "over";
  let written = "";
  let witnessedPid: number | undefined = 0;
  let variables: Witness["variables"];
  const witnessed = (): Ward & Witness => ({ ...ward(), variables, keepsStop: !vigil.isWanted });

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

  function onPhase({ phase, now }: Vigil): void {
    if (phase === "unseen") return;
    const [event, symptom] = NOTICES[phase];
    log(event, symptom);
    memory.gateway = symptom;
    if (phase === "serving" || phase === "busy") memory.sawGatewayIn = thisSession();
    if (phase === "serving") complaints.add(phase, { reason: "routine", symptom }, now + CHECK_AFTER_BOOT_MS);
    if (phase === "reviving") complaints.add(phase, { reason: "routine", symptom }, now);
  }

  async function onNote({ kind, text }: Note): Promise<void> {
    if (kind === "quit") return stopping.abort();
    if (kind !== "test") {
      return complaints.add(kind, { reason: "complaint", symptom: `${COMPLAINTS[kind]}: ${text}` }, vigil.now);
    }
    memory.test = { id: text, isDone: false };
    const error = await runJob("healScratch", ward(), signal).then(() => undefined, String);
    log("test", error ?? "Repaired a scratch install.");
    memory.test = { id: text, isDone: true, error };
  }

  async function watchGateway(): Promise<void> {
    const before = vigil;
    const isIdle = stepState !== "running" && (before.phase === "resting" || before.hasGivenUp);
    const gateway = await look(ward(), isIdle);
    if (isAnswering(gateway) && witnessedPid !== gateway.process?.pid) {
      witnessedPid = gateway.process?.pid;
      variables = variablesOf(witnessedPid);
    }
    const hasChanged = complaints.followEdits(before.now);
    const seen = { gateway, elapsedMs: stopwatch(), step: stepState, hasChanged, isUpdating: false };
    if (seen.step !== "running") stepState = "over";
    let next = decide(before, seen);
    // That question is costly, so it is asked only before acting.
    if (next.step && (await isUpdating(ward()))) next = decide(before, { ...seen, isUpdating: true });
    vigil = next.vigil;
    memory.hasGivenUp = vigil.hasGivenUp;
    if (vigil.phase !== before.phase) onPhase(vigil);
    // At login, the gateway is started beside us.
    if (before.phase === "unseen" && awaitsStart(vigil)) complaints.suspectEdit(vigil.now);
    if (vigil.hasGivenUp && !before.hasGivenUp) log("waiting", "Nothing more is tried until something changes.");
    if (next.step && !signal.aborted) void takeStep(next.step);
    else await lookIntoComplaint();
    alertOwner();
  }

  /** It waits for the last step, whose diagnosis the owner will want. */
  function alertOwner(): void {
    const isDown = vigil.hasGivenUp && stepState !== "running";
    if (memory.isDownTold ? vigil.phase !== "serving" : !isDown) return;
    memory.isDownTold = isDown;
    const news = isDown
      ? ({ kind: "gateway_down", report: memory.report } as const)
      : ({ kind: "gateway_back" } as const);
    raiseAlert(ward().home, { ...news, language: languageFor(ward()) });
  }

  function remember(): void {
    const text = JSON.stringify(memory);
    if (text !== written) writeMemory(folder, memory);
    written = text;
  }

  async function attempt(what: string, work: () => unknown): Promise<void> {
    try {
      await work();
    } catch (error) {
      log.problem(what, error);
    }
  }

  // What was left for an earlier watchdog is out of date.
  await attempt("read its inbox", () => takeNotes(folder));
  log("watching", `${ward().install.configFile}, as process ${process.pid}`);
  while (!signal.aborted) {
    await attempt("read its inbox", () => takeNotes(folder).map(onNote));
    await attempt("look at the gateway", watchGateway);
    await attempt("do its upkeep", () => keepUp(ward(), vigil));
    await attempt("write its memory", remember);
    await sleep(LOOK_EVERY_MS, undefined, { signal }).catch(() => {});
  }
  log("ended", "The gateway is left as it is.");
}
