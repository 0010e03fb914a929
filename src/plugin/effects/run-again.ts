import { isDeepStrictEqual } from "node:util";
import { loadHostKey } from "../../config/host-key.ts";
import { hashOf } from "../../effects/hash.ts";
import { atomically, type Ledger } from "../../effects/ledger.ts";
import { readJobRuns, saveJobRun } from "../../effects/occurrence.ts";
import { clearWantedRun, giveUpRuns, readWantedRuns, stillWanting, type WantedRun } from "../../effects/runs-wanted.ts";
import { LONGEST_LINE, storedText } from "../../effects/stored-text.ts";
import type { CronJob, Scheduler } from "../host.ts";
import { continuing } from "./job-runs.ts";
import type { KeptJob } from "./scheduler.ts";

const SUFFIX = " (again, by clawmend)";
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
async function runAgain(ledger: Ledger, scheduler: Scheduler, wanted: WantedRun, job: CronJob): Promise<boolean> {
  const { occurrence, wantedAt } = wanted;
  const operations = await stillWanting(ledger.store, occurrence);
  if (operations.length === 0) return true;
  const jobs = await scheduler.list({ includeDisabled: true });
  const isOn = (jobId: string): boolean => jobs.some(({ id, enabled }) => id === jobId && enabled);
  const isComing = (await readJobRuns(ledger.store)).some(
    (run) => isOn(run.jobId) && (run.running ? run.occurrence : run.retry?.occurrence) === occurrence,
  );
  if (isComing) return false;
  if (job.schedule.kind !== "at" && !isOn(job.id) && !operations.some(({ approved }) => approved)) {
    throw new Error("it has been switched off");
  }

  // The id follows from the wish, so a crash in between never gives two copies.
  const id = `clawmend-${hashOf(`${occurrence} ${wantedAt}`).slice(0, 16)}`;
  const copy = jobs.find((one) => one.id === id) ?? (await addCopy(scheduler, id, job));
  if (!LIMITS.every((limit) => isDeepStrictEqual(copy[limit], job[limit]))) {
    await scheduler.remove(id);
    throw new Error("a copy would not have its limits");
  }
  await atomically(ledger, ({ store }) => saveJobRun(store, continuing(occurrence, copy)));
  await scheduler.update(id, { enabled: true });
  return true;
}

function addCopy(scheduler: Scheduler, id: string, job: CronJob): Promise<CronJob> {
  const { name, agentId, sessionKey, sessionTarget, wakeMode, payload, delivery, failureAlert, owner } = job;
  const same = { agentId, sessionKey, sessionTarget, wakeMode, payload, delivery, failureAlert, owner };
  const schedule = { kind: "at", at: new Date().toISOString() };
  const copy = { ...same, id, name: name.endsWith(SUFFIX) ? name : name + SUFFIX, enabled: false, schedule };
  // Without these OpenClaw would give the copy an operator's trust.
  const { scheduledToolPolicy = null, toolsAllowExecTarget } = job;
  return scheduler.add(copy, { scheduledToolPolicy, toolsAllowExecTarget });
}
