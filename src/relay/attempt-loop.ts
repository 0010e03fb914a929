import { alternativeTo } from "./alternatives.ts";
import { breakStream, giveUp, handOver, pass, stop, toNextCandidate } from "./endings.ts";
import type { Failure } from "./failure.ts";
import { settleMissingFinish } from "./missing-finish.ts";
import { nextStep } from "./next-step.ts";
import { runRound } from "./round.ts";
import type { Turn } from "./turn.ts";

/** Tries a model request until it is answered or the policy in `nextStep` ends it. Serves every protocol. */
export async function runTurn(turn: Turn): Promise<void> {
  const { client, relay } = turn;
  // Beside the first attempt, not before it.
  if (!turn.facts) void turn.refreshFacts();
  // OpenClaw rewrites the prompt when it asks again. Another client's next request may be a new question.
  const runaway = turn.fromOpenClaw && turn.earlier?.endedBy === "stop" ? turn.earlier.failures.at(-1) : undefined;
  if (runaway) {
    turn.record("stop", turn.attempts, runaway);
    return stop(turn, runaway);
  }
  if (turn.earlier?.endedBy === "restart") {
    turn.leaveBudget("hand_over");
    return toNextCandidate(turn);
  }

  while (!client.gone) {
    let outcome = await runRound(turn);
    if (outcome?.failure?.class === "no_finish_reason") outcome = await settleMissingFinish(turn, outcome);
    if (!outcome) break;
    const { attempt, failure } = outcome;
    if (!failure) {
      client.deliver(attempt, attempt.refused ? turn.target.relocate(attempt.headers) : undefined);
      turn.providerTook(attempt);
      turn.learnFrom(attempt);
      return turn.record(attempt.refused ? "pass" : "answer", attempt.number);
    }

    turn.failures.push(failure);
    await turn.refreshFacts();
    const alternative = alternativeTo(failure, turn);
    const step = nextStep(failure, {
      failures: turn.failures,
      released: client.source !== undefined,
      repeatable: !(turn.request.writesRemotely && attempt.sent),
      hasAlternative: alternative !== undefined,
      timeLeftMs: turn.timeLeftMs(),
      schedule: turn.config.retry.schedule,
      random: Math.random(),
    });
    turn.record(step.action, attempt.number, failure, step.action === "retry" ? { delayMs: step.delayMs } : {});
    if (step.action === "retry") {
      turn.lastRefusalMs = performance.now() - attempt.startedAt;
      await waitToRetry(turn, failure, step.delayMs);
      continue;
    }
    if (step.action === "pass") {
      turn.learnFromPass(failure);
      return pass(turn, attempt, failure);
    }

    const restarts = step.action === "hand_over" && alternative === "fallback-after-restart";
    turn.leaveBudget(restarts ? "restart" : step.action);
    // The plugin reads the cause from the journal as soon as OpenClaw sees the error.
    await relay.journal.flush();
    if (step.action === "break") return breakStream(turn, failure);
    if (step.action === "stop") return stop(turn, failure);
    if (step.action === "hand_over") return handOver(turn, attempt, failure, alternative);
    return giveUp(turn, attempt, failure);
  }
  turn.record("cancel", turn.attempts);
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
