import { type Insertable, type Selectable, sql } from "kysely";
import { UsageError } from "../config/usage-error.ts";
import { writeEvent } from "../journal/journal.ts";
import { isOwn, mayPrune } from "../store/hosts.ts";
import { precompiled } from "../store/precompiled.ts";
import type { Tables } from "../store/schema.ts";
import type { Store } from "../store/store.ts";
import { inTransaction, LOCK_PATIENCE_MS, whenUnlocked } from "../store/transaction.ts";
import { hostOf, nowOf } from "../store/vantage.ts";
import { MINUTE_MS } from "../system/time.ts";
import type { Evidence, ReviewItem, Verdict } from "./item.ts";

// The queue only records. The part that asked acts on the answer, and then withdraws its question.

/** For so long only an item's own host may tell its owner, and then only the one that took it over. */
const TELLING_LASTS_MS = 2 * MINUTE_MS;
const CLOSED = ["approved", "rejected", "resolved", "withdrawn"];
const TELLER = sql`coalesce(teller, host)`;

export class AlreadyDecided extends Error {
  readonly item: ReviewItem;

  constructor(item: ReviewItem) {
    const { id, status, closedBy } = item;
    super(
      status === "withdrawn"
        ? `Item ${id} has settled itself, so nothing was changed.`
        : `Item ${id} was already ${status} by ${closedBy}.`,
    );
    this.item = item;
  }
}

/** It is this host's, unless it names another. */
export type NewItem = Pick<ReviewItem, "question" | "subject" | "evidence" | "language" | "host"> & {
  /** When the owner gets a message, if it is still open. */
  tellAt: number;
};

const insertItem = precompiled((store, row: Insertable<Tables["review_items"]>) =>
  store.insertInto("review_items").values(row).returning("id"),
);

export async function openItem(store: Store, item: NewItem, now: number): Promise<number> {
  const { question, subject, language, evidence, tellAt } = item;
  const host = hostOf(store) && (item.host ?? hostOf(store));
  const row = {
    question,
    subject,
    language,
    host,
    evidence: JSON.stringify(evidence),
    status: "open",
    opened_at: now,
    tell_at: tellAt,
  };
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
    if (item.status !== "open") throw new AlreadyDecided(item);
    const at = nowOf(db);
    const decided = { status: verdict, closed_at: at, closed_by: by };
    await db.updateTable("review_items").set(decided).where("id", "=", id).execute();
    await writeEvent(db, { at, part: "review", run: item.subject, action: verdict, detail: { item: id, by } });
    await act?.(db);
    return { ...item, status: verdict, closedAt: at, closedBy: by };
  };
  return inTransaction(store, decide, LOCK_PATIENCE_MS);
}

/** Records who has found out how an item's effect ended, unless the item is closed. The caller holds the lock. */
export async function markResolved(store: Store, id: number, by: string, now: number): Promise<void> {
  const open = store.updateTable("review_items").where("id", "=", id).where("status", "=", "open");
  await open.set({ status: "resolved", closed_at: now, closed_by: by }).execute();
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

/** Of every host: the newest, oldest first. `before` is an item's id. */
export async function listItems(
  store: Store,
  which: "open" | "closed" | "all",
  limit: number,
  before?: number,
): Promise<ReviewItem[]> {
  // They are picked from the index alone, so that a long queue's rows are not all read.
  let ids = store.selectFrom("review_items").select("id").orderBy("id", "desc").limit(limit);
  if (which !== "all") ids = ids.where("status", which === "open" ? "=" : "<>", "open");
  if (before !== undefined) ids = ids.where("id", "<", before);
  return (await store.selectFrom("review_items").selectAll().where("id", "in", ids).orderBy("id").execute()).map(
    fromRow,
  );
}

/** The newest, oldest first, and a count that stops at `mostCounted`. Neither takes longer in a long queue. */
export async function newestOpenItems(
  store: Store,
  limit: number,
  mostCounted: number,
): Promise<{ items: ReviewItem[]; count: number }> {
  // No open item has been acted on. To say so lets SQLite read the index in the order of the ids.
  const open = store.selectFrom("review_items").where("status", "=", "open").where("acted_at", "is", null);
  const rows = await open.selectAll().orderBy("id", "desc").limit(limit).execute();
  const counted = store.selectFrom(open.select("id").limit(mostCounted).as("counted"));
  const { count } = await counted.select(store.fn.countAll().as("count")).executeTakeFirstOrThrow();
  return { items: rows.reverse().map(fromRow), count: Number(count) };
}

export function countOpenItems(store: Store): Promise<number> {
  return countItems(store, "open");
}

export async function countItems(store: Store, which: "open" | "all"): Promise<number> {
  const all = store.selectFrom("review_items").select(store.fn.countAll().as("count"));
  const query = which === "open" ? all.where("status", "=", "open") : all;
  return Number((await query.executeTakeFirstOrThrow()).count);
}

/** This host's, and every host's effects: the ledger knows which steps are another's to take. */
export async function itemsToActOn(store: Store): Promise<ReviewItem[]> {
  const decided = store.selectFrom("review_items").selectAll().where("status", "in", ["approved", "rejected"]);
  const ours = decided.where((row) => row.or([isOwn(store), row("question", "like", "effect%")]));
  return (await ours.where("acted_at", "is", null).execute()).map(fromRow);
}

/** This host's, and those that it takes over from a host that is gone or has no chat. No two hosts get the same. */
export async function itemsToTell(store: Store, now: number): Promise<ReviewItem[]> {
  const open = store.selectFrom("review_items").selectAll().where("status", "=", "open");
  await takeOverTelling(store, now);
  return (await open.where("tell_at", "<=", now).where(isOwn(store, TELLER)).orderBy("id").execute()).map(fromRow);
}

async function takeOverTelling(store: Store, now: number): Promise<void> {
  const teller = hostOf(store);
  if (teller === null) return;
  const isNeglected = sql<boolean>`status = 'open' and tell_at is not null and not ${isOwn(store, TELLER)}
    and coalesce(teller_since, tell_at) <= ${now - TELLING_LASTS_MS}`;
  // Read first, since a write takes the lock.
  if (!(await store.selectFrom("review_items").select("id").where(isNeglected).limit(1).executeTakeFirst())) return;
  const taken = store.updateTable("review_items").set({ teller, teller_since: now }).where(isNeglected);
  await whenUnlocked(() => taken.execute(), LOCK_PATIENCE_MS);
}

export async function markTold(store: Store, { id }: ReviewItem, upTo: number): Promise<void> {
  const told = store.updateTable("review_items").set({ tell_at: null }).where("status", "=", "open");
  const ours = told.where("tell_at", "<=", upTo).where("id", "<=", id).where(isOwn(store, TELLER));
  await whenUnlocked(() => ours.execute(), LOCK_PATIENCE_MS);
}

export async function pruneItems(store: Store, before: number): Promise<void> {
  const closed = store.deleteFrom("review_items").where("status", "in", CLOSED);
  await closed.where("acted_at", "<", before).where(mayPrune(store)).execute();
}

function fromRow(row: Selectable<Tables["review_items"]>): ReviewItem {
  const { id, question, subject, language, status } = row;
  const closed = { closedAt: row.closed_at ?? undefined, closedBy: row.closed_by ?? undefined };
  const asked = { question, subject, evidence: JSON.parse(row.evidence), language, host: row.host ?? undefined };
  return { id, ...asked, status, openedAt: row.opened_at, ...closed } as ReviewItem;
}
