import { setTimeout as sleep } from "node:timers/promises";
import type { Ledger } from "../../effects/ledger.ts";
import { thisProcess } from "../../effects/processes.ts";
import { sweepWithoutLooking } from "../../effects/upkeep.ts";
import type { AgentEvent, Scheduler } from "../host.ts";
import type { Guard } from "./before-call.ts";
import { tellOwner } from "./owner.ts";
import { scheduleWantedRuns } from "./run-again.ts";
import { watchSilentEnds } from "./silent-ends.ts";

const EVERY_MS = 1000;
/** Folds a storm of items into few messages. */
const TELL_EVERY_MS = 5000;
const TELL_AGAIN_AFTER_MS = 60_000;

/** The ledger's work that needs the gateway: its tasks, its scheduler and its channels. */
export interface Upkeep {
  onAgentEvent(event: AgentEvent): void;
  /** Never rejects. */
  run(signal: AbortSignal): Promise<void>;
}

export function createUpkeep(guard: Guard, home: string, scheduler: () => Scheduler | undefined): Upkeep {
  const { runtime } = guard;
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
    if (ready) await scheduleWantedRuns(ledger, { home, stateDir: runtime.state.resolveStateDir(), scheduler: ready });
  }

  /** Each has a loop of its own, so that a channel that hangs holds up nothing else. */
  async function repeat(
    what: string,
    work: (ledger: Ledger) => Promise<void>,
    signal: AbortSignal,
    everyMs: number,
    afterErrorMs = everyMs,
  ): Promise<void> {
    while (!signal.aborted) {
      let pauseMs = everyMs;
      try {
        await work(await guard.ledger.get());
      } catch (error) {
        if (!signal.aborted) guard.warn(what, error);
        pauseMs = afterErrorMs;
      }
      await sleep(pauseMs, undefined, { signal, ref: false }).catch(() => {});
    }
  }

  return {
    onAgentEvent({ stream, data, runId }) {
      if (stream === "lifecycle" && (data.phase === "end" || data.phase === "error")) silentEnds.runEnded(runId);
    },
    async run(signal) {
      const tell = (ledger: Ledger): Promise<void> => tellOwner(ledger, runtime.config.current());
      await Promise.all([
        repeat("watch open writes", settleOwn, signal, EVERY_MS),
        repeat("run a job again", runAgain, signal, EVERY_MS),
        repeat("tell the owner of a review item", tell, signal, TELL_EVERY_MS, TELL_AGAIN_AFTER_MS),
      ]);
    },
  };
}
