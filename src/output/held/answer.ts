import type { Words } from "../../journal/causes.ts";
import type { ReviewItem, Verdict } from "../../review/item.ts";
import { decideItem, withdrawItem } from "../../review/queue.ts";
import type { Store } from "../../store/store.ts";
import { nowOf } from "../../store/vantage.ts";
import type { Candidate } from "../judgement.ts";
import { type Progress, pickOf, readHeld } from "./held.ts";
import { addToRecord } from "./record.ts";
import { outputSequel } from "./sequel.ts";
import { type Route, replyWith, routeOf } from "./way-back.ts";

const FIRST_STEP: Record<Route, Progress> = {
  repeat: "offered",
  chat_call: "offered",
  chat_answer: "due",
  job_answer: "due",
  job_call: "due",
};

/** Only a held output takes `pick` and `edit`. */
export interface Ruling {
  id: number;
  verdict: Verdict;
  by: string;
  /** Which candidate to accept, counted from 1. */
  pick?: number;
  /** The owner's own text in its place, once it has been checked. */
  edit?: Omit<Candidate, "model">;
}

export interface OutputAnswer {
  item: ReviewItem;
  next: Words;
  /** `number` counts from 1. The `model` of an edit is `owner`. */
  accepted?: Candidate & { number: number };
}

/** The verdict, the track record and the wish to resume are written together, so each counts exactly once. */
export async function answerOutput(store: Store, { id, verdict, by, pick, edit }: Ruling): Promise<OutputAnswer> {
  const held = await readHeld(store, id);
  const number = verdict === "approved" ? pickOf(held, pick) : 0;
  const chosen = edit ? { model: "owner", ...edit } : held.candidates[number - 1];
  const accepted = chosen && { ...chosen, number };
  const route = accepted && replyWith(held.wayBack, accepted.number, accepted.text) && routeOf(held.wayBack);
  const progress = route && { is: FIRST_STEP[route], at: nowOf(store) };

  const item = await decideItem(store, id, verdict, by, async (db) => {
    // A model's several tries at one task are one verdict.
    for (const [model, own] of Map.groupBy(held.candidates, ({ model }) => model)) {
      const wasRight = !edit && own.some(({ text }) => text === accepted?.text);
      await addToRecord(db, held.contract, model, wasRight);
    }
    const row = { picked: accepted?.number, edited: edit && JSON.stringify(edit.text), source: null };
    await db
      .updateTable("held_outputs")
      .set({ ...row, progress: progress?.is, progress_at: progress?.at })
      .where("item", "=", id)
      .execute();
    await withdrawItem(db, id, nowOf(db));
  });
  const after = { ...held, picked: accepted?.number, edited: edit?.text, progress };
  return { item, accepted, next: outputSequel(item, after, nowOf(store)).text };
}
