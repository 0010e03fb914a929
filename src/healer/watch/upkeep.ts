import { raiseAlert } from "../../review/notify/alerts.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../system/time.ts";
import type { Ward } from "../patient.ts";
import { openDesk } from "../repairs/desk.ts";
import { alertOf } from "./alert.ts";
import { runJob } from "./job.ts";
import type { Log } from "./log.ts";
import type { Memory } from "./memory.ts";
import type { Vigil } from "./policy.ts";
import { createRelayKeeper } from "./relay-keeper.ts";

const EVERY_MS = 3000;
const SAVE_DATABASES_EVERY_MS = DAY_MS;
const RETRY_SAVE_AFTER_MS = HOUR_MS;
/** A start may still be migrating them. */
const SERVING_BEFORE_SAVE_MS = MINUTE_MS;

type Chore = (ward: Ward, vigil: Vigil) => Promise<unknown>;

/** The result starts whichever chores are due, and waits for none. */
export function createUpkeep(memory: Memory, log: Log, signal: AbortSignal): (ward: Ward, vigil: Vigil) => void {
  const keepRelay = createRelayKeeper(log);
  const running = new Set<string>();
  let ranAt = -Infinity;
  let triedSaveAt = -Infinity;

  const chores: Record<string, Chore> = {
    async "apply approved repairs"(ward) {
      await using desk = openDesk(ward);
      const result = (await desk.approved()).length > 0 && (await runJob("tend", ward, signal));
      const alert = result && alertOf(ward, result);
      if (alert) raiseAlert(ward.home, alert);
    },
    "keep the relay up": async (ward, { phase, now }) => phase === "serving" && keepRelay(ward, now),
    async "keep a snapshot of the databases"(ward, { phase, now, since }) {
      const isDue = Math.abs(Date.now() - (memory.databasesSavedAt ?? 0)) >= SAVE_DATABASES_EVERY_MS;
      const isCalm = phase === "serving" && now - since >= SERVING_BEFORE_SAVE_MS;
      if (!isDue || !isCalm || now - triedSaveAt < RETRY_SAVE_AFTER_MS) return;
      triedSaveAt = now;
      for (const { file, outcome, error } of await runJob("saveDatabases", ward, signal)) {
        if (outcome === "taken" || outcome === "unchanged") continue;
        log("problem", `No snapshot of ${file} was taken: ${error ?? outcome.replace("_", " ")}.`);
      }
      memory.databasesSavedAt = Date.now();
    },
  };

  return (ward, vigil) => {
    if (vigil.now - ranAt < EVERY_MS) return;
    ranAt = vigil.now;
    for (const [what, chore] of Object.entries(chores)) {
      if (running.has(what)) continue;
      running.add(what);
      void chore(ward, vigil)
        .catch((error) => signal.aborted || log.problem(what, error))
        .finally(() => running.delete(what));
    }
  };
}
