import type { JobRun } from "../../effects/occurrence.ts";
import { type Scope, scopePrefix } from "../../effects/operation.ts";
import { readByPrefix } from "../../effects/rows.ts";
import { UNSETTLED } from "../../effects/states.ts";
import { workOf } from "../../effects/work.ts";
import { notePart } from "../../journal/timeline/parts.ts";
import { readRunNote, saveRunNote } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import { nowOf } from "../../store/vantage.ts";
import type { AgentRun } from "./agent-runs.ts";
import { backlogOf } from "./backlog.ts";
import { runningJob } from "./running-job.ts";

/** Outside a cron session the id may be a webhook's, of which the scheduler says nothing. */
const DOUBTFUL_JOB_NOTE_WAIT_MS = 200;
const RESTART = "main_session_restart_recovery";
/** What wakes the agent with news of work that an earlier run began. */
const FOLLOW_UPS = ["exec", "exec_approval_followup", "subagent_announce", "subagent_settle"];

export interface RunScope extends Scope {
  /** An earlier run worked in it, and this one may not know what that did. */
  resumed: boolean;
}

/** With no `runId`, it waits for a subagent's first run. */
type SessionNote = RunScope & { runId?: string; at: number };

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

/** A job's retries share a scope; so do a turn, its subagents and whatever resumes it. A new message shares none. */
export async function findSharedScope(store: Store, home: string, run: AgentRun): Promise<RunScope | undefined> {
  const { jobId, cause, runId } = run;
  const waitMs = run.sessionKey.includes(":cron:") ? undefined : DOUBTFUL_JOB_NOTE_WAIT_MS;
  const job = jobId !== undefined && cause === undefined && (await runningJob(store, home, jobId, waitMs));
  if (job) return jobScope(job);
  if (cause) await backlogOf(home, run).clearsSoon();
  const latest = await readRunNote<SessionNote>(store, run.sessionNote);
  if (!latest || (latest.runId ?? runId) === runId) return latest;
  // The transcript may end before a result that the ledger has.
  if (cause === "restart") return { ...latest, pass: runId, resumed: true };
  return cause === "follow_up" && (await hasLooseEnds(store, latest)) ? { ...latest, resumed: true } : undefined;
}

export async function noteScope(store: Store, sessionNote: string, scope: RunScope, run?: AgentRun): Promise<void> {
  const note: SessionNote = { ...scope, runId: run?.runId, at: run?.startedAt ?? nowOf(store) };
  await saveRunNote(store, sessionNote, note);
  const work = workOf(scope);
  if (run && work.id !== workOfTurn(run.runId)) await notePart(store, workOfTurn(run.runId), work);
}

/** What a timeline knows a run of the agent by. */
export function workOfTurn(runId: string): string {
  return scopePrefix(`turn:${runId}`);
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

/** Only since the session's last run began: a watcher that wakes the agent each day may send the same message each day. */
async function hasLooseEnds(store: Store, { id, pass, at }: SessionNote): Promise<boolean> {
  const operations = await readByPrefix(store, scopePrefix(id));
  return operations.some(
    ({ state, seenBy, endedAt, updatedAt }) =>
      state === "attempted" ||
      ((endedAt ?? updatedAt) >= at && (UNSETTLED.includes(state) || (state === "confirmed" && seenBy !== pass))),
  );
}
