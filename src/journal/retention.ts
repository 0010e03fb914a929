import { setImmediate as yieldToOthers } from "node:timers/promises";
import type { ExpressionBuilder } from "kysely";
import type { Config } from "../config/schema.ts";
import { UNSETTLED } from "../effects/states.ts";
import type { Tables } from "../store/schema.ts";
import type { Store } from "../store/store.ts";
import { inTransaction } from "../store/transaction.ts";
import { hostOf, nowOf } from "../store/vantage.ts";
import { countedTo, HOUR_MS, mergeOldTotals } from "./statistics/totals.ts";

const DAY_MS = 24 * HOUR_MS;
/** Longer than any chart. */
const HOURLY_TOTALS_MS = 32 * DAY_MS;
/** Few enough that the write lock and the relay's thread are held for milliseconds. */
const AT_ONCE = 500;

/**
 * Forgets this host's events past their age, and any host's oldest past the limit. It spares what is not counted yet,
 * and the history of whatever is unsettled. That of a settled operation ages with the ledger.
 */
export async function pruneJournal(store: Store, limits: Config["journal"], signal?: AbortSignal): Promise<void> {
  const now = nowOf(store);
  const before = now - limits.keep_days * DAY_MS;
  // The last one stays, or SQLite would give its id out again.
  const counted = await countedTo(store);
  const surplusTo = counted - limits.max_events;
  const host = hostOf(store);

  for (let after = 0; !signal?.aborted; await yieldToOthers()) {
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

function operationOf(row: ExpressionBuilder<Tables, "journal">) {
  return row.selectFrom("operations").select("operations.id").whereRef("operations.id", "=", "journal.run");
}

async function pruneParts(store: Store, before: number): Promise<void> {
  const old = store.selectFrom("run_parts").select("part").where("at", "<", before).limit(AT_ONCE);
  const deleting = store.deleteFrom("run_parts").where("part", "in", old).where("at", "<", before);
  while ((await deleting.executeTakeFirst()).numDeletedRows > 0) await yieldToOthers();
}
