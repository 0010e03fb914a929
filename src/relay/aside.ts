import { describeCause } from "../journal/causes.ts";
import type { Reply } from "../protocols/reply.ts";
import { tryModel } from "./attempt-loop.ts";
import type { Turn } from "./turn.ts";

/** Gets the reply to a request of our own. Only a background job waits through an outage for it. */
export async function askAside(turn: Turn): Promise<Reply> {
  turn.holdsBack = true;
  const decision = await tryModel(turn, {
    lookAround: async () => ({ hasAlternative: !turn.facts?.unattended, fallback: undefined }),
  });
  if (!decision) {
    turn.record("drop", turn.attempts);
    throw new Error("the client hung up");
  }
  const { failure } = decision;
  turn.record("ask", decision.attempt, failure);
  if (!failure && !decision.attempt.refused) return decision.attempt.reply();
  const status = decision.attempt.refused ? ` (HTTP ${decision.attempt.status})` : "";
  throw new Error(`${turn.model}: ${describeCause(failure?.class ?? "bad_request", "en")}${status}`);
}
