import { isDeepStrictEqual } from "node:util";
import { loadHostKey } from "../../config/host-key.ts";
import { atomically, type Ledger } from "../../effects/ledger.ts";
import { type JobRun, readJobRuns, saveJobRun } from "../../effects/occurrence.ts";
import { clearWantedRun, giveUpRuns, readWantedRuns, stillWanting, type WantedRun } from "../../effects/runs-wanted.ts";
import { approvedIn } from "../../effects/sensitive/held.ts";
import { LONGEST_LINE, storedText } from "../../effects/stored-text.ts";
import { copyOf } from "../../output/held/job-copy.ts";
import type { CronJob, Scheduler } from "../host.ts";
import { continuing } from "./job-runs.ts";
import type { KeptJob } from "./scheduler.ts";

/** What narrows a job. What widens one, such as a standing approval, is left behind. */
const LIMITS = ["owner", "scheduledToolPolicy", "toolsAllowExecTarget"] as const;

export interface Gateway {
  home: string;
  stateDir: string;
  scheduler: Scheduler;
}

/** Gives each occurrence that is owed a run one more, as a one-shot copy of its job in the same scope. */
export async function scheduleWantedRuns(ledger: Ledger, { home, stateDir, scheduler }: Gateway): Promise<void> {
  for (const wanted of await readWantedRuns(ledger.store)) {
    let problem: string | undefined;
    try {
      if (!wanted.job) throw new Error("its definition was not kept");
      const kept: KeptJob = JSON.parse(loadHostKey(home).unseal(wanted.job));
      if (kept.stateDir !== stateDir || !(await runAgain(ledger, scheduler, wanted, kept.job))) continue;
    } catch (error) {
      problem = storedText(`the job cannot be run again (${(error as Error).message}); do it by hand`, LONGEST_LINE);
    }
    await atomically(ledger, async (locked) => {
      await clearWantedRun(locked.store, wanted);
      if (problem) await giveUpRuns(locked, wanted.occurrence, problem);
    });
  }
}

/** False while a run of OpenClaw's own is under way or due, which may make the write by itself. */
async function runAgain(ledger: Ledger, scheduler: Scheduler, wanted: WantedRun, kept: CronJob): Promise<boolean> {
  const { occurrence, wantedAt } = wanted;
  const operations = await stillWanting(ledger.store, occurrence);
  const hasApprovedCall = (await approvedIn(ledger.store, occurrence)).length > 0;
  if (operations.length === 0 && !hasApprovedCall) return true;
  const jobs = await scheduler.list({ includeDisabled: true });
  const owed = await runsOwed(ledger, occurrence);
  if (owed.some((run) => isComing(run, jobs))) return false;
  // OpenClaw switches off a one-shot that it has done with, but only the owner one that is still owed a try.
  const present = jobs.find(({ id }) => id === kept.id);
  const isSwitchedOff = !present?.enabled && (kept.schedule.kind !== "at" || owed.length > 0);
  const isApproved = hasApprovedCall || operations.some(({ approved }) => approved);
  if (isSwitchedOff && !isApproved) throw new Error("it has been switched off");

  const job = present ?? kept;
  await runCopy(ledger, scheduler, { ...job, ...copyOf(job, `${occurrence} ${wantedAt}`) }, occurrence);
  return true;
}

/** Runs `job` once and now, under its id and with its limits, in the scope of `occurrence` if there is one. */
export async function runCopy(ledger: Ledger, scheduler: Scheduler, job: CronJob, occurrence?: string): Promise<void> {
  const jobs = await scheduler.list({ includeDisabled: true });
  const copy = jobs.find(({ id }) => id === job.id) ?? (await addCopy(scheduler, job));
  if (!LIMITS.every((limit) => isDeepStrictEqual(copy[limit], job[limit]))) {
    await scheduler.remove(job.id);
    throw new Error("a copy would not have its limits");
  }
  if (occurrence) await atomically(ledger, ({ store }) => saveJobRun(store, continuing(occurrence, copy)));
  await scheduler.update(job.id, { enabled: true });
}

export async function runsOwed({ store }: Ledger, occurrence: string): Promise<JobRun[]> {
  return (await readJobRuns(store)).filter(
    (run) => (run.running ? run.occurrence : run.retry?.occurrence) === occurrence,
  );
}

export function isComing({ jobId, running, retry }: JobRun, jobs: readonly CronJob[]): boolean {
  const job = jobs.find(({ id, enabled }) => id === jobId && enabled);
  return job !== undefined && (running || (job.state?.nextRunAtMs ?? 0) <= (retry?.dueBy ?? 0));
}

function addCopy(scheduler: Scheduler, job: CronJob): Promise<CronJob> {
  const { id, name, agentId, sessionKey, sessionTarget, wakeMode, payload, delivery, failureAlert, owner } = job;
  const same = { agentId, sessionKey, sessionTarget, wakeMode, payload, delivery, failureAlert, owner };
  const schedule = { kind: "at", at: new Date().toISOString() };
  const copy = { ...same, id, name, enabled: false, schedule };
  // Without these OpenClaw would give the copy an operator's trust.
  const { scheduledToolPolicy = null, toolsAllowExecTarget } = job;
  return scheduler.add(copy, { scheduledToolPolicy, toolsAllowExecTarget });
}
