import { UsageError } from "./config/usage-error.ts";
import { answerItem } from "./effects/answer.ts";
import type { Ledger } from "./effects/ledger.ts";
import type { Operation } from "./effects/operation.ts";
import { answerAction } from "./effects/sensitive/answer.ts";
import type { Words } from "./journal/causes.ts";
import { answerOutput, type OutputAnswer } from "./output/held/answer.ts";
import { type ItemKind, kindOf, type ReviewItem, type Verdict } from "./review/item.ts";
import { decideItem, findItem } from "./review/queue.ts";
import { REPAIR_NEXT } from "./review/words.ts";

// Every entry point decides through this table. It stands above the parts, since `review` imports none of them.

export interface Decision {
  id: number;
  verdict: Verdict;
  by: string;
  /** Which candidate of a held output to accept, counted from 1. */
  pick?: number;
}

export interface Answer {
  item: ReviewItem;
  /** What happens now, or what the owner has to do. */
  next: Words;
  operation?: Operation;
  accepted?: OutputAnswer["accepted"];
}

const ANSWERS: Record<ItemKind, (ledger: Ledger, decision: Decision) => Promise<Answer>> = {
  effect: (ledger, { id, verdict, by }) => answerItem(ledger, id, verdict, by),
  action: async (ledger, { id, verdict, by }) => ({
    next: await answerAction(ledger, id, verdict, by),
    item: await findItem(ledger.store, id),
  }),
  repair: async ({ store }, { id, verdict, by }) => ({
    item: await decideItem(store, id, verdict, by),
    next: REPAIR_NEXT[verdict],
  }),
  output: ({ store }, { id, verdict, by, pick }) => answerOutput(store, id, verdict, by, pick),
};

export async function answer(ledger: Ledger, decision: Decision): Promise<Answer> {
  const { id, pick } = decision;
  const kind = kindOf(await findItem(ledger.store, id));
  if (pick !== undefined && kind !== "output") {
    throw new UsageError(`Item ${id} has no candidates to pick from, so nothing was changed. Use \`approve N\` alone.`);
  }
  return ANSWERS[kind](ledger, decision);
}
