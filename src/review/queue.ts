import type { Insertable, Selectable } from "kysely";
import { UsageError } from "../config/usage-error.ts";
import { writeEvent } from "../journal/journal.ts";
import { precompiled } from "../store/precompiled.ts";
import type { Tables } from "../store/schema.ts";
import type { Store } from "../store/store.ts";
import { inTransaction, LOCK_PATIENCE_MS } from "../store/transaction.ts";
import type { Evidence, ReviewItem, Verdict } from "./item.ts";

// The queue only records. The part that asked acts on the answer, and then withdraws its question.

export type NewItem = Pick<ReviewItem, "question" | "subject" | "evidence" | "language"> & {
  /** When the owner gets a message, if it is still open. */
  tellAt: number;
};

const insertItem = precompiled((store, row: Insertable<Tables["review_items"]>) =>
  store.insertInto("review_items").values(row).returning("id"),
);

export async function openItem(store: Store, { evidence, tellAt, ...item }: NewItem, now: number): Promise<number> {
  const row = { ...item, evidence: JSON.stringify(evidence), status: "open", opened_at: now, tell_at: tellAt };
  const [opened] = await insertItem(store, row);
  return opened?.id as number;
}

export async function updateEvidence(store: Store, id: number, evidence: Evidence): Promise<void> {
  await store
    .updateTable("review_items")
    .set({ evidence: JSON.stringify(evidence) })
    .where("id", "=", id)
    .where("status", "=", "open")
    .execute();
}

/** The question no longer stands. An answer that was given stays on record, and is not acted on again. */
export async function withdrawItem(store: Store, id: number, now: number): Promise<void> {
  const item = store.updateTable("review_items").where("id", "=", id);
  await item.where("status", "=", "open").set({ status: "withdrawn", closed_at: now }).execute();
  await item.set({ acted_at: now }).execute();
}

/**
 * Of two people who decide at once, the second is told what the first decided. `act` runs in the same transaction, so
 * if it throws, nothing is decided.
 */
export function decideItem(
  store: Store,
  id: number,
  verdict: Verdict,
  by: string,
  act?: (db: Store) => Promise<void>,
): Promise<ReviewItem> {
  const decide = async (db: Store): Promise<ReviewItem> => {
    const item = await findItem(db, id);
    if (item.status === "withdrawn") throw new Error(`Item ${id} has settled itself, so nothing was changed.`);
    if (item.status !== "open") throw new Error(`Item ${id} was already ${item.status} by ${item.closedBy}.`);
    const at = Date.now();
    const decided = { status: verdict, closed_at: at, closed_by: by };
    await db.updateTable("review_items").set(decided).where("id", "=", id).execute();
    await writeEvent(db, { at, part: "review", run: item.subject, action: verdict, detail: { item: id, by } });
    await act?.(db);
    return { ...item, status: verdict, closedAt: at, closedBy: by };
  };
  return inTransaction(store, decide, LOCK_PATIENCE_MS);
}

export async function readItem(store: Store, id: number): Promise<ReviewItem | undefined> {
  const row = await store.selectFrom("review_items").selectAll().where("id", "=", id).executeTakeFirst();
  return row && fromRow(row);
}

export async function findItem(store: Store, id: number): Promise<ReviewItem> {
  const item = await readItem(store, id);
  if (!item) throw new UsageError(`There is no review item ${id}.`);
  return item;
}

/** The newest, oldest first. */
export async function listItems(store: Store, which: "open" | "all", limit: number): Promise<ReviewItem[]> {
  const query = store.selectFrom("review_items").selectAll().orderBy("id", "desc").limit(limit);
  return (await (which === "open" ? query.where("status", "=", "open") : query).execute()).reverse().map(fromRow);
}

export async function countOpenItems(store: Store): Promise<number> {
  const query = store.selectFrom("review_items").select(store.fn.countAll().as("count")).where("status", "=", "open");
  return Number((await query.executeTakeFirstOrThrow()).count);
}

export async function itemsToActOn(store: Store): Promise<ReviewItem[]> {
  const decided = store.selectFrom("review_items").selectAll().where("status", "in", ["approved", "rejected"]);
  return (await decided.where("acted_at", "is", null).execute()).map(fromRow);
}

export async function itemsToTell(store: Store, now: number): Promise<ReviewItem[]> {
  const open = store.selectFrom("review_items").selectAll().where("status", "=", "open");
  return (await open.where("tell_at", "<=", now).orderBy("id").execute()).map(fromRow);
}

export async function markTold(store: Store, { id }: ReviewItem, upTo: number): Promise<void> {
  const told = store.updateTable("review_items").set({ tell_at: null }).where("status", "=", "open");
  await told.where("tell_at", "<=", upTo).where("id", "<=", id).execute();
}

export async function pruneItems(store: Store, before: number): Promise<void> {
  const closed = store.deleteFrom("review_items").where("status", "in", ["approved", "rejected", "withdrawn"]);
  await closed.where("acted_at", "<", before).execute();
}

function fromRow(row: Selectable<Tables["review_items"]>): ReviewItem {
  const { id, question, subject, language, status } = row;
  const closed = { closedAt: row.closed_at ?? undefined, closedBy: row.closed_by ?? undefined };
  const evidence = JSON.parse(row.evidence);
  return { id, question, subject, evidence, language, status, openedAt: row.opened_at, ...closed } as ReviewItem;
}
