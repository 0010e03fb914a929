import type { Language } from "../journal/causes.ts";
import { ofHost } from "../store/hosts.ts";
import { readRunNote, readRunNotes, saveRunNote } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import { hostOf } from "../store/vantage.ts";

/** The latest run of one cron job, as the plugin saw it start and end. */
export interface JobRun {
  jobId: string;
  /** Redacted, as is `command`. */
  name: string;
  /** Only for a job that runs a command in place of the agent. */
  command?: string;
  language: Language;
  /** The scope that it shares with its retries. */
  occurrence: string;
  startedAt: number;
  running: boolean;
  isRetry?: boolean;
  /** Started by hand. It has a scope of its own, and is never retried. */
  forced?: boolean;
  /** The job's definition, sealed. */
  job: string;
  /** What OpenClaw is going to try again. It outlasts a forced run in between. */
  retry?: { occurrence: string; schedule: string; dueBy: number };
}

const PREFIX = "occurrence:";

/** So that it can be run again after it has been deleted. */
export async function keepJob(
  store: Store,
  occurrence: { id: string; job: string },
  host = hostOf(store),
): Promise<void> {
  await store
    .insertInto("occurrences")
    .values({ ...occurrence, host })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

export function saveJobRun(store: Store, run: JobRun): Promise<void> {
  return saveRunNote(store, PREFIX + run.jobId, run.running && !run.isRetry ? asOwn(store, run) : run);
}

/** A new occurrence is one host's, though a clone has the same job in the same slot. */
function asOwn(store: Store, run: JobRun): JobRun {
  const occurrence = ofHost(run.occurrence, hostOf(store));
  return {
    ...run,
    occurrence,
    retry: run.retry?.occurrence === run.occurrence ? { ...run.retry, occurrence } : run.retry,
  };
}

export function readJobRun(store: Store, jobId: string): Promise<JobRun | undefined> {
  return readRunNote(store, PREFIX + jobId);
}

export function readJobRuns(store: Store): Promise<JobRun[]> {
  return readRunNotes(store, PREFIX);
}
