import { UsageError } from "../../config/usage-error.ts";
import type { Words } from "../../journal/causes.ts";
import type { ReviewItem, Verdict } from "../../review/item.ts";
import { decideItem, withdrawItem } from "../../review/queue.ts";
import type { Store } from "../../store/store.ts";
import type { Candidate } from "../judgement.ts";
import { defaultPick, readHeld } from "./held.ts";
import { addToRecord } from "./record.ts";

const DROPPED: Words = {
  en: "The output is dropped. It was not delivered, and no tool call in it was run.",
  zh: "该输出已丢弃。它没有被发送，其中的工具调用也没有执行。",
};

const accepted = (number: number): Words => ({
  en: `Candidate ${number} is accepted, and its text follows. Its turn is over, so it goes to nobody else, and a held tool call was not run. Use the text yourself, or give it to the agent.`,
  zh: `已采纳候选 ${number}，内容如下。该轮对话已结束，内容不会发给其他人，被拦下的工具调用也没有执行。你可以自行使用，或转交给助手。`,
});

export interface OutputAnswer {
  item: ReviewItem;
  next: Words;
  /** `number` counts from 1. */
  accepted?: Candidate & { number: number };
}

/** The verdict and the track record are written together, so a verdict counts exactly once. */
export async function answerOutput(
  store: Store,
  id: number,
  verdict: Verdict,
  by: string,
  pick?: number,
): Promise<OutputAnswer> {
  const { contract, candidates } = await readHeld(store, id);
  const number = pick ?? defaultPick(candidates);
  const chosen = verdict === "approved" ? candidates[number - 1] : undefined;
  if (verdict === "approved" && !chosen) {
    throw new UsageError(
      `Item ${id} has no candidate ${number}; its last is ${candidates.length}. Nothing was changed.`,
    );
  }
  const item = await decideItem(store, id, verdict, by, async (db) => {
    // A model's several tries at one task are one verdict.
    for (const [model, own] of Map.groupBy(candidates, ({ model }) => model)) {
      const wasRight = own.some(({ text }) => text === chosen?.text);
      await addToRecord(db, contract, model, wasRight);
    }
    if (chosen) await db.updateTable("held_outputs").set({ picked: number }).where("item", "=", id).execute();
    await withdrawItem(db, id, Date.now());
  });
  return chosen ? { item, next: accepted(number), accepted: { ...chosen, number } } : { item, next: DROPPED };
}
