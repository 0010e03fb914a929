import { type Outcome, runRound } from "./round.ts";
import type { Turn } from "./turn.ts";

/** After this many replies in a row without a finish reason, a provider that used to send one is doubted again. */
const MISSES_TO_FORGET = 6;

/**
 * A reply without a finish reason is half an answer, unless its provider never sends one. Where that is not yet
 * known, the request is sent again to find out, once or twice by how whole the reply looks.
 */
export async function settleMissingFinish(turn: Turn, first: Outcome): Promise<Outcome | undefined> {
  const { habits, client } = turn;
  if (habits.finishes) {
    if (++habits.missedFinishes >= MISSES_TO_FORGET) habits.finishes = undefined;
    return first;
  }
  if (habits.finishes === false || turn.request.writesRemotely) return { ...first, failure: undefined };

  let last = first;
  for (let witnesses = first.failure?.looksWhole ? 1 : 2; witnesses > 0; witnesses--) {
    turn.record("retry", last.attempt.number, last.failure, { delayMs: 0 });
    const next = await runRound(turn);
    if (!next) return undefined;
    if (next.attempt.check.complete) habits.finishes = true;
    const shown = client.source === last.attempt;
    if (next.failure?.class !== "no_finish_reason") return shown ? last : next;
    if (!shown) last = next;
  }
  habits.finishes ??= false;
  return habits.finishes ? last : { ...last, failure: undefined };
}
