import { loadHostKey } from "../../config/host-key.ts";
import { atomically, type LazyLedger } from "../../effects/ledger.ts";
import { readJobRun, saveJobRun } from "../../effects/occurrence.ts";
import { endOccurrence } from "../../effects/occurrence-end.ts";
import { Outage } from "../../store/errors.ts";
import { isBusy } from "../../system/sqlite-busy.ts";
import type { CronEvent, CronJob, PluginApi, Scheduler, SchedulerContext } from "../host.ts";
import { noteEndOfCopy } from "../resume-job.ts";
import { backlogOf } from "./backlog.ts";
import { finishedRun, startedRun } from "./job-runs.ts";
import { persist } from "./persist.ts";

/** What is sealed of a job. Several gateways can share a ledger, and a job belongs to one. */
export interface KeptJob {
  stateDir: string;
  job: CronJob;
}

export interface Following {
  /** Absent until the gateway has started. */
  scheduler(): Scheduler | undefined;
  onEvent(event: CronEvent): void;
}

/** Notes each job's start and end in the store, where the run's own hooks and `clawmend run` find them. */
export function followScheduler(
  api: PluginApi,
  home: string,
  lazy: LazyLedger,
  warn: (error: unknown) => void,
): Following {
  let getCron: (() => Scheduler | undefined) | undefined;
  let inOrder = Promise.resolve();
  const keep = (_: unknown, context: SchedulerContext): void => {
    getCron = context.getCron ?? getCron;
  };
  api.on("gateway_start", keep);
  api.on("cron_reconciled", keep);

  async function note(event: CronEvent, job: CronJob): Promise<void> {
    const ledger = await lazy.get();
    if (event.action === "started") {
      // The event leaves out the job's delivery and its limits.
      const jobs = await getCron?.()?.list({ includeDisabled: true });
      const whole = jobs?.find(({ id }) => id === job.id);
      const kept = whole && ({ stateDir: api.runtime.state.resolveStateDir(), job: whole } satisfies KeptJob);
      const sealed = kept ? loadHostKey(home).seal(JSON.stringify(kept)) : "";
      return atomically(ledger, async ({ store }) =>
        saveJobRun(store, startedRun(await readJobRun(store, job.id), job, event.runAtMs ?? Date.now(), sealed)),
      );
    }
    await atomically(ledger, async (locked) => {
      await noteEndOfCopy(locked.store, event);
      const before = await readJobRun(locked.store, job.id);
      if (!before?.running) return;
      const run = finishedRun(before, { ...event, job });
      await saveJobRun(locked.store, run);
      if (run.retry?.occurrence !== run.occurrence) await endOccurrence(locked, run.occurrence);
    });
  }

  return {
    scheduler: () => getCron?.(),
    onEvent(event) {
      const { action, job } = event;
      const canWrite = job?.payload?.kind !== "heartbeat" && job?.payload?.kind !== "systemEvent";
      if (job?.schedule && canWrite && (action === "started" || action === "finished")) {
        const backlog = backlogOf(home, { jobId: job.id });
        // Without a run's end its retry would get a new scope. Any other error must not hold up later events.
        inOrder = Promise.all([inOrder, backlog.cleared()]).then(() =>
          persist(() => note(event, job), warn, isUnavailable),
        );
        backlog.add(inOrder);
      }
    },
  };
}

function isUnavailable(error: unknown): boolean {
  return error instanceof Outage || isBusy(error);
}
