import type { Words } from "../../journal/causes.ts";
import { isOwn } from "../../store/hosts.ts";
import type { Store } from "../../store/store.ts";
import { LOCK_PATIENCE_MS, whenUnlocked } from "../../store/transaction.ts";
import { nowOf } from "../../store/vantage.ts";
import { fromRow, type HeldOutput, type Progress } from "./held.ts";

/** After that, the same request most likely means new work. */
export const OFFERED_FOR_MS = 86_400_000;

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
export async function advance(
  store: Store,
  item: number,
  from: readonly Progress[],
  to: Progress,
  { failure, awaits }: { failure?: Words; awaits?: string } = {},
): Promise<boolean> {
  const step = store
    .updateTable("held_outputs")
    .set({ progress: to, progress_at: nowOf(store), failure: failure ? JSON.stringify(failure) : null, awaits })
    .where("item", "=", item)
    .where("progress", "in", from)
    .returning("item");
  return (await whenUnlocked(() => step.execute(), LOCK_PATIENCE_MS)).length > 0;
}

export function jobKey(id: string): string {
  return `job:${id}`;
}
