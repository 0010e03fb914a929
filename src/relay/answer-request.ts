import { wayToFallback } from "./alternatives.ts";
import type { Client } from "./client.ts";
import { bindContracts } from "./correction/binding.ts";
import { holdForReview, tellHeld } from "./correction/hold.ts";
import { awaitedAs, sayAccepted } from "./correction/say-accepted.ts";
import { earlierCourse, keepCourse, newCourse } from "./course.ts";
import { deliver } from "./deliver.ts";
import { endAsDecided, endInFailure, handOver, refuseSeveralChoices } from "./endings.ts";
import { Chain } from "./fallbacks/chain.ts";
import { type Move, type Passage, tryOnce } from "./try-once.ts";
import type { Turn } from "./turn.ts";

/** Takes a model request through retries, corrections and fallbacks, until the client has its answer or the reason. */
export async function answerRequest(client: Client, first: Turn): Promise<void> {
  // Beside the first attempt, not before it.
  if (!first.facts) void first.refreshFacts();
  const course = (first.relay.runs.courses.size > 0 && (await earlierCourse(first))) || newCourse(first);
  if (course.held) return tellHeld(client, first, course.held);
  if (endAsDecided(client, first, course)) return;

  const chain = new Chain(first, course);
  const passage: Passage = { chain, course, untilBound: bindContracts(first, course) };
  if (first.request.wantsSeveralChoices) {
    await passage.untilBound();
    if (course.contracts[0]) return refuseSeveralChoices(client, course.contracts[0].name);
  }
  const awaited = awaitedAs(first, course);
  if (awaited && (await sayAccepted(client, first, passage, awaited))) return;

  for (;;) {
    const move = await tryOnce(passage);
    if (move.action === "correct") continue;
    if (move.action !== "switch" || !move.option.isReachable) return end(client, passage, move);
    chain.turn.record("switch", move.attempt, move.cause, { to: move.option.ref });
    chain.moveTo(move);
  }
}

async function end(client: Client, passage: Passage, move: Exclude<Move, { action: "correct" }>): Promise<void> {
  const { chain, course } = passage;
  const { turn } = chain;
  switch (move.action) {
    case "deliver":
      return deliver(client, turn, course, move);
    case "review":
      return holdForReview(client, turn, course, move.rejection);
    case "fail":
      // OpenClaw's next try has the same contracts to meet, and need not go through our fallbacks again.
      if (course.contracts.length > 0 || course.restsUntil.size > 0) keepCourse(turn, course);
      return endInFailure(client, turn, move.setback, course.contracts.length > 0);
    case "switch": {
      const way = wayToFallback(turn);
      turn.record("hand_over", move.attempt, move.cause, { to: move.option.ref });
      chain.leaveToOpenClaw(move);
      keepCourse(turn, course);
      turn.first.leaveBudget(way === "fallback" ? "hand_over" : "restart");
      await turn.relay.journal.flush();
      return handOver(client, way);
    }
    case "cancel":
      turn.record("cancel", turn.attempts);
      // A person who hangs up wants no answer. A job that has run out of time still leaves its output to the owner.
      if (course.open && turn.facts?.unattended) await holdForReview(client, turn, course, course.open);
  }
}
