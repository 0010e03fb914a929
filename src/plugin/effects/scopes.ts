import { setTimeout as sleep } from "node:timers/promises";
import { type JobRun, readJobRun } from "../../effects/occurrence.ts";
import { type Scope, scopePrefix } from "../../effects/operation.ts";
import { readByPrefix } from "../../effects/rows.ts";
import { UNSETTLED } from "../../effects/states.ts";
import { readRunNote, saveRunNote } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import type { AgentRun } from "./agent-runs.ts";

/** The scheduler's event is not awaited, though it has always come first. */
const JOB_NOTE_WAIT_MS = 2000;
const RESTART = "main_session_restart_recovery";
/** What wakes the agent with news of work that an earlier run began. */
const FOLLOW_UPS = ["exec", "exec_approval_followup", "subagent_announce"];

export interface RunScope extends Scope {
  /** An earlier run worked in it, and this one may not know what that did. */
  resumed: boolean;
}

type SessionNote = RunScope & { runId?: string };

export function causeOf({ sourceTool = "" }: { sourceTool?: string } = {}): AgentRun["cause"] {
  if (sourceTool === RESTART) return "restart";
  return FOLLOW_UPS.includes(sourceTool) ? "follow_up" : undefined;
}

export function isFreshTurn({ jobId, cause, isSubagent }: AgentRun): boolean {
  return jobId === undefined && cause === undefined && !isSubagent;
}

export function turnScope({ runId, sessionKey, language }: AgentRun): RunScope {
  // The prompt is not stored, so the session has to name the task.
  return { id: `turn:${runId}`, pass: runId, task: `a turn in ${sessionKey}`, language, resumed: false };
}

/** A job's retries share a scope; so do a turn, its subagents and whatever resumes it. A new message begins another. */
export async function findScope(store: Store, run: AgentRun): Promise<RunScope> {
  if (run.jobId !== undefined && run.cause === undefined) {
    const job = await runningJob(store, run.jobId);
    if (job) return jobScope(job);
  }
  const latest = await readRunNote<SessionNote>(store, run.sessionNote);
  if (!latest) return turnScope(run);
  if (latest.runId === run.runId || run.isSubagent) return latest;
  if (run.cause === "restart") return { ...latest, resumed: true };
  // A watcher that wakes the agent each day must be able to send the same message each day.
  if (run.cause !== "follow_up" || !(await hasLooseEnds(store, latest))) return turnScope(run);
  return { ...latest, resumed: true };
}

export function noteScope(store: Store, sessionNote: string, scope: RunScope, runId?: string): Promise<void> {
  return saveRunNote(store, sessionNote, { ...scope, runId } satisfies SessionNote);
}

async function runningJob(store: Store, jobId: string): Promise<JobRun | undefined> {
  for (const deadline = performance.now() + JOB_NOTE_WAIT_MS; ; await sleep(25)) {
    const job = await readJobRun(store, jobId);
    if (job?.running) return job;
    if (performance.now() > deadline) return undefined;
  }
}

function jobScope({ jobId, name, occurrence: id, startedAt, language, job, isRetry }: JobRun): RunScope {
  return {
    id,
    pass: `${jobId}:${startedAt}`,
    task: name,
    language,
    occurrence: { id, job },
    resumed: isRetry === true,
  };
}

async function hasLooseEnds(store: Store, { id, pass }: Scope): Promise<boolean> {
  const operations = await readByPrefix(store, scopePrefix(id));
  return operations.some(
    ({ state, seenBy }) => UNSETTLED.includes(state) || (state === "confirmed" && seenBy !== pass),
  );
}
