import type { Attempt } from "./attempt.ts";
import type { Failure } from "./failure.ts";
import { settleMissingFinish } from "./missing-finish.ts";
import { nextStep, type Situation, type Step } from "./next-step.ts";
import { type Outcome, runRound } from "./round.ts";
import type { Turn } from "./turn.ts";

export interface Setback {
  attempt: Attempt;
  failure: Failure;
  action: Exclude<Step["action"], "retry">;
  /** When the attempt failed. */
  at: number;
}

export type Decision = { attempt: Attempt; failure?: undefined; action: "answer" } | Setback;

export interface Tries {
  /** What else could be tried after this failure. It is not new if it is the one that the tries resume from. */
  lookAround(failure: Failure, isNew: boolean): Promise<Pick<Situation, "hasAlternative" | "fallback">>;
  /** Where the model was left for fallbacks that did not help. That failure is weighed again, as if there were none. */
  resumes?: Setback;
}

/**
 * Tries one model until it answers or the policy in `nextStep` ends the tries. Serves every protocol. The last
 * decision is the caller's to record and carry out. Resolves to nothing if the client hangs up.
 */
export async function tryModel(turn: Turn, { lookAround, resumes }: Tries): Promise<Decision | undefined> {
  const { client, failures, lastFollowUp } = turn;
  for (let resumed = resumes; !client.gone; resumed = undefined) {
    const outcome = resumed ?? (await attemptOnce(turn));
    if (!outcome) break;
    const { attempt, failure } = outcome;
    if (!failure) {
      turn.providerTook(attempt);
      turn.learnFrom(attempt);
      return { attempt, action: "answer" };
    }

    const at = resumed?.at ?? performance.now();
    if (!resumed) {
      failures.push(failure);
      turn.lastRefusalMs = at - attempt.startedAt;
    }
    await turn.refreshFacts();
    const around = await lookAround(failure, !resumed);
    const waitedMs = resumed ? performance.now() - at : 0;
    const step = nextStep(failure, {
      ...around,
      failures,
      released: client.source === attempt,
      repeatable: !(turn.request.writesRemotely && attempt.sent),
      timeLeftMs: turn.timeLeftMs() + waitedMs,
      schedule: turn.config.retry.schedule,
      random: Math.random(),
    });
    if (step.action !== "retry") return { attempt, failure, action: step.action, at };

    const delayMs = Math.max(0, step.delayMs - waitedMs);
    turn.record("retry", attempt, failure, { delayMs });
    // A slip goes away by itself. One that comes twice needs words, and so does one that has only this try left.
    if (failure.hint && (failure.mendable || failures.at(-2)?.hint)) {
      turn.followUp({ ...lastFollowUp, ask: [lastFollowUp?.ask, failure.hint].filter(Boolean).join("\n\n") });
    }
    await waitToRetry(turn, failure, delayMs);
  }
  return undefined;
}

async function attemptOnce(turn: Turn): Promise<Outcome | undefined> {
  let outcome = await runRound(turn);
  if (outcome?.failure?.class === "no_finish_reason") outcome = await settleMissingFinish(turn, outcome);
  turn.dropAllBut(outcome?.attempt.number ?? turn.attempts);
  if (!outcome || outcome.failure) return outcome;
  // The client would follow the redirect with its own request and its own key.
  const { attempt } = outcome;
  const isOurRedirect = attempt.refused && (turn !== turn.first || turn.lastFollowUp?.said !== undefined);
  if (!isOurRedirect) return outcome;
  return { attempt, failure: { class: "model_unavailable", verdict: "fail", status: attempt.status } };
}

/** Waits out the delay, and then, in an outage, for this turn's go at the shared probe. */
function waitToRetry(turn: Turn, failure: Failure, delayMs: number): Promise<void> {
  const { outages } = turn.relay;
  const key = turn.outageKey(failure.class);
  const shared = !failure.billed && turn.config.retry.schedule === undefined;
  if (shared) outages.report(key);
  return new Promise((resolve) => {
    let leaveQueue: (() => void) | undefined;
    const go = (): void => {
      clearTimeout(delay);
      clearTimeout(lastTry);
      leaveQueue?.();
      resolve();
    };
    const delay = setTimeout(() => {
      if (shared) leaveQueue = outages.wait(key, go);
      else go();
    }, delayMs);
    const lastTry = setTimeout(go, Math.max(delayMs, turn.timeLeftMs()));
    turn.client.onHangUp = go;
    if (turn.client.gone) go();
  });
}
