import type { JobRun } from "../../effects/occurrence.ts";
import { LONGEST_CALL, LONGEST_LINE, storedText } from "../../effects/stored-text.ts";
import { languageOf } from "../../journal/language.ts";
import type { CronEvent, CronJob } from "../host.ts";

// No id of OpenClaw's names an occurrence: a retry is a new run. So it is told from the slot that the run was due in.

/** OpenClaw retries a recurring job after exactly these delays, and only ahead of its next slot. */
const RETRY_DELAYS_MS = [30_000, 60_000, 300_000];
const WHENEVER = Number.MAX_SAFE_INTEGER;

export function startedRun(before: JobRun | undefined, job: CronJob, startedAt: number, sealed: string): JobRun {
  // A commit whose answer was lost is made again.
  if (before?.running && before.startedAt === startedAt) return before;
  const { id, name, schedule, payload, state } = job;
  const dueAt = state?.nextRunAtMs ?? Infinity;
  const forced = dueAt > startedAt;
  const { retry } = before ?? {};
  const isRetry = !forced && retry !== undefined && retry.schedule === scheduleOf(job) && dueAt <= retry.dueBy;
  const slot = !forced && schedule.at ? schedule.at : new Date(startedAt).toISOString();
  const occurrence = isRetry ? retry.occurrence : `job:${id}:${slot}`;
  // A one-shot is owed its run until it is known to have finished, even if a kill hides how this one ends.
  const owed = schedule.at ? { occurrence, schedule: scheduleOf(job), dueBy: WHENEVER } : undefined;
  return {
    jobId: id,
    name: storedText(name, LONGEST_LINE),
    command: payload.argv && storedText(payload.argv.join(" "), LONGEST_CALL),
    language: languageOf(`${name} ${payload.message ?? ""}`) ?? "en",
    occurrence,
    startedAt,
    running: true,
    isRetry,
    forced,
    job: sealed,
    retry: forced ? retry : owed,
  };
}

export function finishedRun(run: JobRun, event: CronEvent & { job: CronJob }): JobRun {
  if (run.forced) return { ...run, running: false };
  const dueBy = retryDueBy(event);
  const retry =
    dueBy === undefined ? undefined : { occurrence: run.occurrence, schedule: scheduleOf(event.job), dueBy };
  return { ...run, running: false, retry };
}

/** For a new one-shot job that is to go on with `occurrence`. */
export function continuing(occurrence: string, job: CronJob): JobRun {
  const run = startedRun(undefined, job, 0, "");
  return { ...run, running: false, retry: { occurrence, schedule: scheduleOf(job), dueBy: WHENEVER } };
}

function retryDueBy({
  job,
  status,
  error,
  runAtMs = 0,
  durationMs = 0,
  nextRunAtMs,
}: CronEvent & { job: CronJob }): number | undefined {
  if (status === "ok" || nextRunAtMs === undefined) return undefined;
  if (job.schedule.kind === "at") return WHENEVER;
  // After a restart, whatever runs ahead of the next slot makes up for the run that was cut off.
  if (error?.includes("interrupted by gateway restart")) return nextRunAtMs - 1;
  const endedAt = runAtMs + durationMs;
  const isRetry = RETRY_DELAYS_MS.includes(nextRunAtMs - endedAt) && nextRunAtMs < nextIntervalAt(job, endedAt);
  return isRetry ? nextRunAtMs : undefined;
}

/** An interval that is shorter than the delay is put off by it, and then looks like a retry. */
function nextIntervalAt({ schedule, createdAtMs = 0 }: CronJob, after: number): number {
  const { everyMs, anchorMs = createdAtMs } = schedule;
  return everyMs ? anchorMs + (Math.floor((after - anchorMs) / everyMs) + 1) * everyMs : Infinity;
}

function scheduleOf({ schedule: { kind, at, everyMs, expr } }: CronJob): string {
  return `${kind} ${at ?? everyMs ?? expr}`;
}
