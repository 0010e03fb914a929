import { type Outcome, runRound } from "./round.ts";
import type { Turn } from "./turn.ts";

/** After this many requests in a row whose replies lacked only the finish reason, the provider may have changed. */
const MISSES_TO_FORGET = 5;

/**
 * A reply without a finish reason is half an answer, unless its provider never sends one. Where that is not yet
 * known, the request is sent again to find out. This only settles whether the reply failed; `nextStep` does the rest.
 */
export async function settleMissingFinish(turn: Turn, first: Outcome): Promise<Outcome | undefined> {
  const { habits, client } = turn;
  const looksWhole = first.failure?.looksWhole === true;
  const accepted = (outcome: Outcome): Outcome => ({ ...outcome, failure: undefined });
  if (habits.finishes) {
    const isNewRequest = turn.failures.length === 0;
    if (looksWhole && isNewRequest) habits.missedFinishes++;
    if (habits.missedFinishes < MISSES_TO_FORGET || !looksWhole) return first;
    habits.finishes = undefined;
  }
  if (habits.finishes === false) return accepted(first);

  let [kept, last] = [first, first];
  for (let witnesses = looksWhole ? 1 : 2; witnesses > 0; witnesses--) {
    if (turn.request.writesRemotely || !turn.maySendAgain()) return looksWhole ? accepted(kept) : kept;
    turn.record("retry", last.attempt, last.failure, { delayMs: 0 });
    const witness = await runRound(turn);
    if (!witness) return undefined;
    last = witness;
    if (witness.attempt.check.complete) habits.finishes = true;
    const keptIsShown = client.source === kept.attempt;
    if (!keptIsShown) kept = witness;
    if (witness.failure?.class === "no_finish_reason") continue;
    // A witness that failed in another way proves nothing, and then a shown reply is judged by its looks.
    return keptIsShown && looksWhole && !habits.finishes ? accepted(kept) : kept;
  }
  habits.finishes ??= false;
  return habits.finishes ? kept : accepted(kept);
}
