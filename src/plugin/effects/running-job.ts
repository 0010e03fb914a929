import { setTimeout as sleep } from "node:timers/promises";
import { type JobRun, readJobRun } from "../../effects/occurrence.ts";
import type { Store } from "../../store/store.ts";
import { backlogOf } from "./backlog.ts";

/** The scheduler's event is not awaited, though it has always come first. */
const JOB_NOTE_WAIT_MS = 2000;
const POLL_MS = 25;

/** The note of the job's present run. It rejects if the store may still hold the note of the run before. */
export async function runningJob(
  store: Store,
  home: string,
  jobId: string,
  waitMs = JOB_NOTE_WAIT_MS,
): Promise<JobRun | undefined> {
  const isUpToDate = await backlogOf(home, { jobId }).clearsSoon();
  for (const deadline = performance.now() + waitMs; ; await sleep(POLL_MS)) {
    const job = await readJobRun(store, jobId);
    if (job?.running && !isUpToDate) throw new Error("the start of this job's run is not recorded yet");
    if (job?.running) return job;
    if (performance.now() > deadline) return undefined;
  }
}
