import type { ExpressionBuilder } from "kysely";
import type { Config } from "../config/schema.ts";
import { UNSETTLED } from "../store/operations.ts";
import type { Tables } from "../store/schema.ts";
import type { Store } from "../store/store.ts";
import { inTransaction } from "../store/transaction.ts";
import { hostOf, nowOf } from "../store/vantage.ts";
import { DAY_MS } from "../system/time.ts";
import { createPace } from "./pace.ts";
import { countedTo, mergeOldTotals } from "./statistics/totals.ts";

/** Longer than any chart. */
const HOURLY_TOTALS_MS = 32 * DAY_MS;
/** Few enough that the write lock and the relay's thread are held for milliseconds. */
const AT_ONCE = 500;
const SKIPPED_AT_ONCE = 20_000;

/**
 * Forgets this host's events past their age, and any host's oldest past the limit. It spares what is not counted yet,
 * and the history of whatever is unsettled. That of a settled operation ages with the ledger.
 */
export async function pruneJournal(store: Store, limits: Config["journal"], signal?: AbortSignal): Promise<void> {
  const now = nowOf(store);
  const before = now - limits.keep_days * DAY_MS;
  // The last one stays, or SQLite would give its id out again.
  const counted = await countedTo(store);
  const surplusTo = await lastOfSurplus(store, counted, limits.max_events);
  const host = hostOf(store);
  const rest = createPace();

  for (let after = 0; !signal?.aborted; await rest()) {
    const next = store.selectFrom("journal").select(["id", "at"]).where("id", ">", after).where("id", "<", counted);
    const batch = await next.orderBy("id").limit(AT_ONCE).execute();
    if (!batch.some(({ id, at }) => id <= surplusTo || at < before)) break;
    const [from, to] = [after, batch.at(-1)?.id as number];
    await inTransaction(store, (db) =>
      db
        .deleteFrom("journal")
        .where("id", ">", from)
        .where("id", "<=", to)
        .where((row) => {
          const isOwn = row("host", host === null ? "is" : "=", host);
          const isOld = row.and([
            row("at", "<", before),
            isOwn,
            row.not(row.exists(operationOf(row).where("due_at", "is not", null))),
          ]);
          return row("id", "<=", surplusTo).or(isOld);
        })
        .where((row) => row.not(row.exists(operationOf(row).where("state", "in", UNSETTLED))))
        .where("run", "not in", db.selectFrom("review_items").select("subject").where("status", "=", "open"))
        .execute(),
    );
    after = to;
  }
  await pruneParts(store, before);
  await mergeOldTotals(store, now - HOURLY_TOTALS_MS);
}

/** 0 if there is none. Ids have gaps: a move that fails uses up one for each of its events. */
async function lastOfSurplus(store: Store, newest: number, kept: number): Promise<number> {
  const rest = createPace();
  const oldest = await store.selectFrom("journal").select("id").orderBy("id").limit(1).executeTakeFirst();
  if (!oldest || newest - oldest.id < kept) return 0;
  let last = newest;
  for (let left = kept; left > 0 && last > 0; left -= SKIPPED_AT_ONCE, await rest()) {
    const older = store.selectFrom("journal").select("id").where("id", "<", last).orderBy("id", "desc");
    const skipped = Math.min(left, SKIPPED_AT_ONCE) - 1;
    last = (await older.limit(1).offset(skipped).executeTakeFirst())?.id ?? 0;
  }
  return last;
}

function operationOf(row: ExpressionBuilder<Tables, "journal">) {
  return row.selectFrom("operations").select("operations.id").whereRef("operations.id", "=", "journal.run");
}

async function pruneParts(store: Store, before: number): Promise<void> {
  const old = store.selectFrom("run_parts").select("part").where("at", "<", before).limit(AT_ONCE);
  const deleting = store.deleteFrom("run_parts").where("part", "in", old).where("at", "<", before);
  const rest = createPace();
  while ((await deleting.executeTakeFirst()).numDeletedRows > 0) await rest();
}
