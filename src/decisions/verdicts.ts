import { UsageError } from "../config/usage-error.ts";
import { answerItem } from "../effects/answer.ts";
import type { Ledger } from "../effects/ledger.ts";
import type { Operation } from "../effects/operation.ts";
import { answerAction } from "../effects/sensitive/answer.ts";
import type { Words } from "../journal/causes.ts";
import { answerOutput, type OutputAnswer, type Ruling } from "../output/held/answer.ts";
import { type ItemKind, kindOf, type ReviewItem } from "../review/item.ts";
import { decideItem, findItem } from "../review/queue.ts";
import { REPAIR_NEXT } from "../review/words.ts";
import { sequelOf } from "./sequel.ts";

// Every entry point decides through this table. It stands above the parts, since `review` imports none of them.

export interface Answer {
  item: ReviewItem;
  /** What happens now, or what the owner has to do. */
  next: Words;
  operation?: Operation;
  accepted?: OutputAnswer["accepted"];
}

const ANSWERS: Record<ItemKind, (ledger: Ledger, ruling: Ruling) => Promise<Answer>> = {
  effect: (ledger, { id, verdict, by }) => answerItem(ledger, id, verdict, by),
  action: async (ledger, { id, verdict, by }) => ({
    next: await answerAction(ledger, id, verdict, by),
    item: await findItem(ledger.store, id),
  }),
  repair: async ({ store }, { id, verdict, by }) => ({
    item: await decideItem(store, id, verdict, by),
    next: REPAIR_NEXT[verdict],
  }),
  output: ({ store }, ruling) => answerOutput(store, ruling),
};

export async function giveVerdict(ledger: Ledger, ruling: Ruling, home: string): Promise<Answer> {
  const { id, verdict, pick } = ruling;
  const kind = kindOf(await findItem(ledger.store, id));
  if (pick !== undefined && kind !== "output") {
    throw new UsageError(`Item ${id} has no candidates to pick from, so nothing was changed. Use \`approve N\` alone.`);
  }
  const answered = await ANSWERS[kind](ledger, ruling);
  if (verdict === "rejected" || kind === "output" || kind === "repair") return answered;
  // It names the chat, and what to send there. The decision stands even if it cannot be read.
  const sequel = await sequelOf(ledger, answered.item, home).catch(() => undefined);
  return sequel?.state === "owner_must_act" && !answered.operation?.callerKey
    ? { ...answered, next: sequel.text }
    : answered;
}
