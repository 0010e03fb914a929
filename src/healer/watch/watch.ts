import { setTimeout as sleep } from "node:timers/promises";
import { raiseAlert } from "../../review/notify/alerts.ts";
import { languageFor } from "../escalation/language.ts";
import type { Ward } from "../patient.ts";
import { createComplaints } from "./complaints.ts";
import { followFiles } from "./files.ts";
import { type Note, takeNotes } from "./inbox.ts";
import { runJob } from "./job.ts";
import type { Log } from "./log.ts";
import { type Memory, memoryWriter, readMemory } from "./memory.ts";
import { createSentry, type Post, type Sentry } from "./sentry.ts";
import { createUpkeep } from "./upkeep.ts";

const LOOK_EVERY_MS = 500;
/** Waking up is most of what the watchdog costs at rest. */
const LOOK_AT_SERVING_EVERY_MS = 1000;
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
  const post = { ward, isManaged, memory, complaints, log, signal };
  const sentry = createSentry(post);
  const keepUp = createUpkeep(memory, log, signal);
  const remember = memoryWriter(folder);

  function onNote({ kind, text }: Note): void {
    if (kind === "quit") stopping.abort();
    else if (kind === "test") void answerTest(text, post);
    else complaints.add(kind, { reason: "complaint", symptom: `${COMPLAINTS[kind]}: ${text}` }, sentry.vigil().now);
  }

  function attempt(what: string, work: () => unknown): void {
    try {
      work();
    } catch (error) {
      log.problem(what, error);
    }
  }

  // What was left for an earlier watchdog is out of date.
  attempt("read its inbox", () => takeNotes(folder));
  log("watching", `${ward().install.configFile}, as process ${process.pid}`);
  while (!signal.aborted) {
    attempt("read its inbox", () => takeNotes(folder).forEach(onNote));
    await sentry.look().catch((error) => log.problem("look at the gateway", error));
    attempt("alert its owner", () => alertOwner(ward(), memory, sentry));
    attempt("do its upkeep", () => keepUp(ward(), sentry.vigil()));
    attempt("write its memory", () => remember(memory));
    const restMs = sentry.vigil().phase === "serving" ? LOOK_AT_SERVING_EVERY_MS : LOOK_EVERY_MS;
    await sleep(restMs, undefined, { signal }).catch(() => {});
  }
  log("ended", "The gateway is left as it is.");
}

async function answerTest(id: string, { ward, memory, log, signal }: Post): Promise<void> {
  memory.test = { id, isDone: false };
  const error = await runJob("healScratch", ward(), signal).then(() => undefined, String);
  log("test", error ?? "Repaired a scratch install.");
  memory.test = { id, isDone: true, error };
}

/** Once when the gateway is given up on, and once when it is back. */
function alertOwner(ward: Ward, memory: Memory, sentry: Sentry): void {
  const isDown = sentry.hasGivenUp();
  if (memory.isDownTold ? sentry.vigil().phase !== "serving" : !isDown) return;
  memory.isDownTold = isDown;
  const news = isDown
    ? ({ kind: "gateway_down", report: memory.report } as const)
    : ({ kind: "gateway_back" } as const);
  raiseAlert(ward.home, { ...news, language: languageFor(ward) });
}
