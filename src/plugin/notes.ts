import { LONGEST_LINE, storedText } from "../effects/stored-text.ts";
import type { Language } from "../journal/causes.ts";
import { languageOf } from "../journal/language.ts";
import { maskName } from "../journal/mask-name.ts";
import { notePart } from "../journal/timeline/parts.ts";
import { type RunFacts, readRunNote, saveRunFacts, saveRunNote } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import type { Origin } from "./chat-to-tell.ts";
import { workOfTurn } from "./effects/scopes.ts";
import type { RunContext, Runtime } from "./host.ts";
import { describeRun, type JobNote } from "./run-facts.ts";

// OpenClaw sends a run's hooks to one copy of the plugin and the scheduler's to another, so they meet in the store.

export interface RunNote {
  facts: RunFacts;
  language: Language;
  trigger: string | undefined;
  /** Absent if nobody wrote in a chat. */
  origin?: Origin;
  /** Known from the first model call on. */
  traceId?: string;
}

export function readRun(store: Store, runId: string): Promise<RunNote | undefined> {
  return readRunNote(store, `run:${runId}`);
}

/** Takes only these keys, since the payload also holds the job's prompt. */
export function noteJob(store: Store, jobId: string, job: JobNote): Promise<void> {
  const { name, model, fallbacks, timeoutSeconds } = job;
  return saveRunNote(store, `job:${jobId}`, {
    name,
    model: model && maskName(model),
    fallbacks: fallbacks?.map(maskName),
    timeoutSeconds,
  });
}

/** Called before each candidate model. */
export async function noteRun(store: Store, runtime: Runtime, run: RunContext, prompt: string): Promise<void> {
  const job = run.jobId ? await readRunNote<JobNote>(store, `job:${run.jobId}`) : undefined;
  const facts = describeRun(runtime, run, job, Date.now());
  const earlier = await readRun(store, run.runId);
  if (earlier) {
    // A job has one clock for all of its models; any other run starts a new one for each.
    const deadlineAt = job ? earlier.facts.deadlineAt : facts.deadlineAt;
    return saveRunNote(store, `run:${run.runId}`, { ...earlier, facts: { ...earlier.facts, deadlineAt } });
  }
  const languageKey = `language:${run.sessionId}`;
  const language = languageOf(prompt) ?? (await readRunNote<Language>(store, languageKey)) ?? "en";
  const { trigger, channel, chatId } = run;
  const origin = channel && chatId && !facts.unattended ? { channel, chatId } : undefined;
  await saveRunNote(store, `run:${run.runId}`, { facts, language, trigger, origin } satisfies RunNote);
  await saveRunNote(store, languageKey, language);
}

/** Called as a request is about to leave, which is when its trace id first shows. */
export async function noteModelCall(store: Store, runId: string, traceId: string): Promise<void> {
  const note = await readRun(store, runId);
  if (!note) return;
  const { facts } = note;
  // OpenClaw tries no other model once a block has gone out, as one may have after the first call.
  const blockMayBeOut = facts.draftsAreFinal && note.traceId !== undefined;
  await saveRunFacts(store, traceId, { ...facts, fallbacksInDoubt: facts.fallbacksInDoubt || blockMayBeOut });
  await saveRunNote(store, `run:${runId}`, { ...note, traceId });
  if (traceId === note.traceId) return;
  const task = storedText(facts.job?.name ?? facts.agent ?? "", LONGEST_LINE) || undefined;
  await notePart(store, traceId, { id: workOfTurn(runId), task });
}
