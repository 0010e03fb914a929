import type { Attempt } from "./attempt.ts";
import type { Failure } from "./failure.ts";
import { settleMissingFinish } from "./missing-finish.ts";
import { nextStep, type Situation, type Step } from "./next-step.ts";
import { runRound } from "./round.ts";
import type { Turn } from "./turn.ts";

export interface Setback {
  attempt: Attempt;
  failure: Failure;
  action: Exclude<Step["action"], "retry">;
}

export type Decision = { attempt: Attempt; action: "answer" } | Setback;

/** What else could be tried after this failure. */
export type LookAround = (failure: Failure) => Pick<Situation, "hasAlternative" | "fallback">;

/**
 * Tries one model until it answers or the policy in `nextStep` ends the tries. Serves every protocol. The last
 * decision is the caller's to record and carry out. Resolves to nothing if the client hangs up.
 */
export async function tryModel(turn: Turn, lookAround: LookAround): Promise<Decision | undefined> {
  const { client, failures, lastFollowUp } = turn;
  const [last, restMs] = [failures.at(-1), turn.dueAt - performance.now()];
  if (last && restMs > 0 && restMs < turn.timeLeftMs()) await waitToRetry(turn, last, restMs);

  while (!client.gone) {
    let outcome = await runRound(turn);
    if (outcome?.failure?.class === "no_finish_reason") outcome = await settleMissingFinish(turn, outcome);
    if (!outcome) break;
    const { attempt, failure } = outcome;
    if (!failure) {
      turn.providerTook(attempt);
      turn.learnFrom(attempt);
      return { attempt, action: "answer" };
    }

    failures.push(failure);
    await turn.refreshFacts();
    const step = nextStep(failure, {
      ...lookAround(failure),
      failures,
      released: client.source === attempt,
      repeatable: !(turn.request.writesRemotely && attempt.sent),
      timeLeftMs: turn.timeLeftMs(),
      schedule: turn.config.retry.schedule,
      random: Math.random(),
    });
    turn.dueAt = performance.now() + (failure.waitMs ?? 0);
    if (step.action !== "retry") return { attempt, failure, action: step.action };
    turn.record("retry", attempt, failure, { delayMs: step.delayMs });
    turn.lastRefusalMs = performance.now() - attempt.startedAt;
    // A slip goes away by itself. One that comes twice needs words.
    if (failure.hint && failures.at(-2)?.hint) {
      turn.followUp({ ...lastFollowUp, ask: [lastFollowUp?.ask, failure.hint].filter(Boolean).join("\n\n") });
    }
    await waitToRetry(turn, failure, step.delayMs);
  }
  return undefined;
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
