import { type RawBuilder, sql } from "kysely";
import type { Tables } from "../../store/schema.ts";
import type { Store } from "../../store/store.ts";
import type { Counts } from "../../store/tables/journal.ts";
import { inTransaction } from "../../store/transaction.ts";
import { HOUR_MS } from "../../system/time.ts";
import type { AnyEvent } from "../event.ts";
import { createPace } from "../pace.ts";
import { newestEventId, readEventsAfter, type StoredEvent } from "../read.ts";
import { COUNTS, countEvent, isFault, noCounts } from "./counts.ts";

type Total = Tables["journal_totals"];

/** Few enough that the relay's thread is held for milliseconds. */
const EVENTS_AT_ONCE = 1000;
const ROWS_PER_INSERT = 200;

/** For a query that groups the totals. PostgreSQL sums bigints as `numeric`, which would arrive as text. */
export const SUMS = COUNTS.map((name) => sumOf(name).as(name));

export function sumOf(name: keyof Counts): RawBuilder<number> {
  return sql<number>`cast(sum(${sql.ref(name)}) as bigint)`;
}

export async function countedTo(store: Store): Promise<number> {
  return (await store.selectFrom("journal_mark").select("counted_to").executeTakeFirstOrThrow()).counted_to;
}

/** At most, since ids have gaps. */
export async function countUncounted(store: Store): Promise<number> {
  const behind = sql<number>`coalesce((select max(id) from journal), 0) - counted_to`.as("behind");
  return (await store.selectFrom("journal_mark").select(behind).executeTakeFirstOrThrow()).behind;
}

/** Adds the events that are new to the totals, each once whoever else is at it. False if `stop` ended it early. */
export async function countNewEvents(store: Store, stop: () => boolean = () => false): Promise<boolean> {
  const newest = await newestEventId(store);
  const rest = createPace();
  for (let mark = await countedTo(store); mark < newest; await rest()) {
    mark = await countBatch(store, mark);
    if (mark >= newest) break;
    if (stop()) return false;
  }
  return true;
}

/** Keeps the table small, and what Prometheus has seen of it from falling. */
export function mergeOldTotals(store: Store, before: number): Promise<void> {
  const hour = Math.floor(before / HOUR_MS);
  return inTransaction(store, async (db) => {
    const old = db.selectFrom("journal_totals").where("hour", ">", 0).where("hour", "<", hour);
    const keys = ["host", "model", "class"] as const;
    const merged = await old.select(keys).select(SUMS).groupBy(keys).execute();
    await db.deleteFrom("journal_totals").where("hour", ">", 0).where("hour", "<", hour).execute();
    await addTotals(
      db,
      merged.map((row) => ({ ...row, hour: 0 })),
    );
  });
}

/** Returns the new mark. Events never change and are committed in the order of their ids, so they are read without the lock. */
async function countBatch(store: Store, mark: number): Promise<number> {
  const events = await readEventsAfter(store, mark, EVENTS_AT_ONCE);
  const last = events.at(-1)?.id;
  if (last === undefined) return Infinity;
  const totals = totalsOf(events);
  return inTransaction(store, async (db) => {
    const byOthers = await countedTo(db);
    if (byOthers !== mark) return byOthers;
    await addTotals(db, totals);
    await db.updateTable("journal_mark").set({ counted_to: last }).execute();
    return last;
  });
}

function totalsOf(events: readonly StoredEvent<AnyEvent>[]): Total[] {
  const totals = new Map<string, Total>();
  for (const event of events) {
    const isRelay = event.part === "relay";
    const [model, cause] = isRelay ? [event.model ?? "", isFault(event) ? (event.class as string) : ""] : ["", ""];
    const [hour, host] = [Math.floor(event.at / HOUR_MS), event.host ?? ""];
    const key = `${hour} ${host} ${cause} ${model}`;
    const total = totals.get(key) ?? { hour, host, model, class: cause, ...noCounts() };
    totals.set(key, total);
    countEvent(total, event);
  }
  return [...totals.values()].filter((total) => COUNTS.some((name) => total[name] > 0));
}

export async function addTotals(db: Store, totals: readonly Total[]): Promise<void> {
  const added = COUNTS.map((name) => [
    name,
    sql`${sql.ref(`journal_totals.${name}`)} + ${sql.ref(`excluded.${name}`)}`,
  ]);
  for (let start = 0; start < totals.length; start += ROWS_PER_INSERT) {
    await db
      .insertInto("journal_totals")
      .values(totals.slice(start, start + ROWS_PER_INSERT))
      .onConflict((conflict) =>
        conflict.columns(["hour", "host", "model", "class"]).doUpdateSet(Object.fromEntries(added)),
      )
      .execute();
  }
}
