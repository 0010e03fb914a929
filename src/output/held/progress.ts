import type { Words } from "../../journal/causes.ts";
import { writeEvent } from "../../journal/journal.ts";
import { isOwn } from "../../store/hosts.ts";
import type { Store } from "../../store/store.ts";
import { inTransaction, LOCK_PATIENCE_MS } from "../../store/transaction.ts";
import { nowOf } from "../../store/vantage.ts";
import { DAY_MS } from "../../system/time.ts";
import { fromRow, type HeldOutput, type Progress } from "./held.ts";

/** After that, the same request most likely means new work. */
export const OFFERED_FOR_MS = DAY_MS;

/** This host's accepted outputs that have got so far, oldest first. */
export async function heldAt(store: Store, stages: readonly Progress[], awaits?: string): Promise<HeldOutput[]> {
  const query = store
    .selectFrom("held_outputs")
    .innerJoin("review_items", "review_items.id", "held_outputs.item")
    .selectAll("held_outputs")
    .where(isOwn(store))
    .where("progress", "in", stages)
    .orderBy("item");
  const rows = await (awaits === undefined ? query : query.where("awaits", "=", awaits)).execute();
  return rows.map(fromRow);
}

/** Of several processes that take the same step, one is told true. */
export function advance(
  store: Store,
  item: number,
  from: readonly Progress[],
  to: Progress,
  { failure, awaits }: { failure?: Words; awaits?: string } = {},
): Promise<boolean> {
  // An output that is done without having begun was the relay's answer, which has its own event.
  const action = to === "failed" ? "not_resumed" : to === "done" && from.includes("begun") ? "resumed" : undefined;
  async function step(db: Store): Promise<boolean> {
    const at = nowOf(db);
    const taken = await db
      .updateTable("held_outputs")
      .set({ progress: to, progress_at: at, failure: failure ? JSON.stringify(failure) : null, awaits })
      .where("item", "=", item)
      .where("progress", "in", from)
      .returning("run")
      .executeTakeFirst();
    if (taken && action) await writeEvent(db, { at, part: "review", run: taken.run, action, detail: { item } });
    return taken !== undefined;
  }
  return inTransaction(store, step, LOCK_PATIENCE_MS);
}

export function jobKey(id: string): string {
  return `job:${id}`;
}
