import type { Ledger } from "../../effects/ledger.ts";
import { keepPruning, PRUNE_EVERY_MS } from "../../effects/prune.ts";
import { pruneTrash } from "../../effects/trash/prune.ts";
import { MB } from "../../effects/trash/size.ts";
import { sweepWithoutLooking } from "../../effects/upkeep.ts";
import { thisProcess } from "../../system/processes.ts";
import { pause, repeat } from "../../system/repeat.ts";
import { DAY_MS } from "../../system/time.ts";
import type { AgentEvent, Scheduler } from "../host.ts";
import { resumeInChats } from "../resume-chat.ts";
import { resumeJobs } from "../resume-job.ts";
import type { Guard } from "./guard.ts";
import { tellOwner } from "./owner.ts";
import { scheduleWantedRuns } from "./run-again.ts";
import { CHECK_EVERY_MS, watchSilentEnds } from "./silent-ends.ts";

const EVERY_MS = 1000;
/** Folds a storm of items into few messages. */
const BETWEEN_MESSAGES_MS = 30_000;

type Work = (ledger: Ledger, signal: AbortSignal) => Promise<void>;

/** The ledger's work that needs the gateway: its tasks, its scheduler and its channels. */
export interface Upkeep {
  onAgentEvent(event: AgentEvent): void;
  /** Never rejects. */
  run(signal: AbortSignal): Promise<void>;
}

export function createUpkeep(guard: Guard, scheduler: () => Scheduler | undefined): Upkeep {
  const { runtime, home } = guard;
  const silentEnds = watchSilentEnds(runtime);

  async function settleOwn(ledger: Ledger): Promise<void> {
    const { pid } = thisProcess();
    const open = await sweepWithoutLooking(ledger);
    await silentEnds.check(
      ledger,
      open.filter(({ holder }) => holder?.process.pid === pid),
    );
  }

  async function runAgain(ledger: Ledger): Promise<void> {
    const ready = scheduler();
    if (!ready) return;
    const gateway = { home, stateDir: runtime.state.resolveStateDir(), scheduler: ready };
    await scheduleWantedRuns(ledger, gateway);
    await resumeJobs(ledger, gateway);
  }

  async function tell(ledger: Ledger, signal: AbortSignal): Promise<void> {
    let hasTried = true;
    try {
      hasTried = await tellOwner(ledger, runtime.config.current());
    } finally {
      if (hasTried) await pause(BETWEEN_MESSAGES_MS, signal);
    }
  }

  function emptyOldTrash(): Promise<void> {
    const { keep_days, max_size_mb } = guard.fileOperations().trash;
    return pruneTrash(home, keep_days * DAY_MS + guard.ledger.doubtedMs(), max_size_mb * MB);
  }

  /** Each has a loop of its own, so that a channel that hangs holds up nothing else. */
  function keepAt(what: string, work: Work, signal: AbortSignal, everyMs = EVERY_MS): Promise<void> {
    const warn = (error: Error): void => guard.warn(what, error);
    return repeat(async () => work(await guard.ledger.get(), signal), { everyMs, signal, warn });
  }

  return {
    onAgentEvent({ stream, data, runId }) {
      if (stream === "lifecycle" && (data.phase === "end" || data.phase === "error")) silentEnds.runEnded(runId);
    },
    async run(signal) {
      await Promise.all([
        keepAt("watch open writes", settleOwn, signal, CHECK_EVERY_MS),
        keepAt("run a job again", runAgain, signal),
        keepAt("deliver an accepted answer", ({ store }) => resumeInChats(store, runtime), signal),
        keepAt("tell the owner of a review item", tell, signal),
        keepPruning({
          ledger: guard.ledger,
          keepDays: () => guard.config().keep_days,
          warn: (error) => guard.warn("prune the ledger", error),
          signal,
        }),
        keepAt("prune the trash", emptyOldTrash, signal, PRUNE_EVERY_MS),
      ]);
    },
  };
}
