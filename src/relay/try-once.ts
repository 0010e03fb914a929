import { alternativeTo } from "./alternatives.ts";
import type { Attempt } from "./attempt.ts";
import { type Setback, tryModel } from "./attempt-loop.ts";
import { afterRejection } from "./correction/after-rejection.ts";
import { askToCorrect, standInFor } from "./correction/correct.ts";
import { inspect, type Rejection } from "./correction/inspect.ts";
import type { Course } from "./course.ts";
import type { Delivery } from "./deliver.ts";
import { afterSetback } from "./fallbacks/after-setback.ts";
import type { Chain, Switch } from "./fallbacks/chain.ts";

/** One request on its way through its models. */
export interface Passage {
  chain: Chain;
  course: Course;
  /** Resolves once the course has the request's contracts. */
  untilBound(): Promise<void>;
}

/** What comes after a model's go at the request. */
export type Move =
  | ({ action: "deliver" } & Delivery)
  | { action: "correct" }
  | ({ action: "switch"; attempt: Attempt | number } & Switch)
  | { action: "review"; rejection: Rejection }
  | { action: "fail"; setback: Setback }
  | { action: "cancel" };

/** Asks the present model, through its retries, and checks what it says. Nothing here ends the request. */
export async function tryOnce({ chain, course, untilBound }: Passage): Promise<Move> {
  const { turn } = chain;
  const { open } = course;
  const before = { at: performance.now(), tokens: turn.spent.tokens };
  const fields = open && askToCorrect(turn, course, open, chain.fieldsOnly);
  const decision = await tryModel(turn, {
    resumes: chain.takeSetback(),
    async lookAround(failure, isNew) {
      if (isNew) course.retries++;
      // A contract may have a strategy of its own.
      await untilBound();
      const hasAlternative = turn === turn.first && alternativeTo(failure, turn) !== undefined;
      return { hasAlternative, fallback: chain.choose(failure)?.readiness };
    },
  });
  if (!decision) return { action: "cancel" };
  const isUsable = decision.action === "answer" || (decision.action === "pass" && decision.failure.mendable);
  if (!isUsable) return afterSetback(chain, course, decision);

  const { attempt, failure } = decision;
  if (failure) turn.learnFromPass(failure);
  if (attempt.repairs.length > 0) turn.record("repair", attempt.number, undefined, { repairs: attempt.repairs });
  await untilBound();
  if (course.contracts.length === 0 || attempt.refused) return { action: "deliver", attempt, failure };

  const standIn = open && standInFor(attempt.reply(), open, fields);
  const inspection = await inspect(turn, course, standIn ?? attempt.reply());
  if (turn.client.gone) return { action: "cancel" };
  const { rejection, confidence } = inspection;
  if (!rejection) return { action: "deliver", attempt, failure, inspection, standIn };
  return afterRejection(chain, course, { rejection, attempt, confidence, before });
}
