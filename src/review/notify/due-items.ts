import { randomUUID } from "node:crypto";
import { sql } from "kysely";
import type { Store } from "../../store/store.ts";
import { inTransaction, LOCK_PATIENCE_MS } from "../../store/transaction.ts";
import { nowOf } from "../../store/vantage.ts";
import { FULL_DETAIL } from "../digest.ts";
import { readItem } from "../queue.ts";
import { LONGEST_WAIT_MS } from "./health.ts";
import type { News } from "./message.ts";
import { ANSWER_WITHIN_MS } from "./send.ts";

const LEASE_MS = ANSWER_WITHIN_MS + 10_000;
/** The gap doubles for as long as items keep coming, which folds a storm. */
const FIRST_GAP_MS = 5000;
const LONGEST_GAP_MS = 30_000;

/** The right to send one message to a destination, among all the hosts of a store. */
export interface Lease {
  news: News;
  sent(): Promise<void>;
  /** The message stays as it is, for whoever comes next. */
  release(waitMs: number): Promise<void>;
}

export function newMessageId(): string {
  return `msg_${randomUUID().replaceAll("-", "")}`;
}

/** Nothing while another has the lease, or it is too soon. */
export function leaseDueItems(store: Store, channel: string): Promise<Lease | undefined> {
  const row = (db: Store) => db.updateTable("notice_channels").where("id", "=", channel);
  const write = <Result>(work: (db: Store) => Promise<Result>) => inTransaction(store, work, LOCK_PATIENCE_MS);

  return write(async (db) => {
    const now = nowOf(store);
    const first = db.insertInto("notice_channels").values({ id: channel, not_before: 0, sent_at: 0, gap_ms: 0 });
    await first.onConflict((conflict) => conflict.doNothing()).execute();
    const last = await db.selectFrom("notice_channels").selectAll().where("id", "=", channel).executeTakeFirstOrThrow();
    // No wait is that long, unless the clock was set back.
    const isHeld = last.not_before > now && last.not_before - now <= LONGEST_WAIT_MS;
    const news = isHeld ? undefined : await nextMessage(db, channel, now);
    if (!news) return undefined;
    const until = now + LEASE_MS;
    await row(db).set({ not_before: until }).execute();
    const own = (db: Store) => row(db).where("not_before", "=", until);
    const gap = now - last.sent_at < 2 * last.gap_ms ? Math.min(2 * last.gap_ms, LONGEST_GAP_MS) : FIRST_GAP_MS;
    return {
      news,
      sent: () =>
        write(async (db) => {
          const at = nowOf(store);
          await db.updateTable("notices").set({ unsent_in: null }).where("unsent_in", "=", news.id).execute();
          await own(db)
            .set({ not_before: at + gap, sent_at: at, gap_ms: gap })
            .execute();
        }),
      release: (waitMs) =>
        write(async (db) => {
          const not_before = nowOf(store) + waitMs;
          await own(db).set({ not_before }).execute();
        }),
    };
  });
}

/** A message that may have arrived takes in no new item, since a receiver drops the repeat by its id. */
async function nextMessage(db: Store, channel: string, now: number): Promise<News | undefined> {
  const due = dueItems(db, channel, now);
  const begun = await due.select("unsent_in").where("unsent_in", "is not", null).limit(1).executeTakeFirst();
  const id = begun?.unsent_in ?? newMessageId();
  if (!begun) {
    const rows = due.select((query) => ["id", query.val(channel).as("channel"), query.val(id).as("unsent_in")]);
    await db.insertInto("notices").columns(["item", "channel", "unsent_in"]).expression(rows).execute();
  }
  const ids = (await due.select("id").where("unsent_in", "=", id).orderBy("id").execute()).map((row) => row.id);
  const newest = await Promise.all(ids.slice(-FULL_DETAIL.mostByTitle).map((item) => readItem(db, item)));
  return ids.length > 0 ? { id, type: "review.due", ids, newest: newest.filter((item) => !!item) } : undefined;
}

/** `tell_at` is cleared once the OpenClaw chat has been told. */
export function dueItems(db: Store, channel: string, now: number) {
  return db
    .selectFrom("review_items")
    .leftJoin("notices", (join) => join.onRef("item", "=", "id").on("channel", "=", channel))
    .where("status", "=", sql.lit("open"))
    .where((row) => row.or([row("tell_at", "is", null), row("tell_at", "<=", now)]))
    .where((row) => row.or([row("item", "is", null), row("unsent_in", "is not", null)]));
}
