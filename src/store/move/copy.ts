import { type Kysely, sql } from "kysely";
import { newestEventId } from "../../journal/read.ts";
import { countNewEvents } from "../../journal/statistics/totals.ts";
import { thisBoot } from "../../system/boot.ts";
import type { Store } from "../store.ts";
import { hostOf, nowOf } from "../vantage.ts";
import { batchesOf } from "./batches.ts";
import { makeRoom, type Overlap } from "./merge-operations.ts";
import { type Moving, RULES } from "./rules.ts";

type Row = Record<string, unknown>;

interface AnyRule {
  change?(row: Row, moving: Moving): Row | undefined;
  onConflict?: "keep theirs" | ((shared: Store, rows: Row[]) => Promise<unknown>);
}

export interface Copied {
  /** How many were read from each table. */
  rows: Record<string, number>;
  /** The open review items that have a new number. */
  renumbered: { from: number; to: number }[];
  overlaps: Overlap[];
}

/** Both stores are locked, and the file's totals include all of its journal. */
export async function copyRows(file: Store, shared: Store): Promise<Copied> {
  await countNewEvents(shared);
  const open = await file.selectFrom("review_items").select("id").where("status", "=", "open").orderBy("id").execute();
  const moving: Moving = {
    host: hostOf(shared) as string,
    boot: thisBoot(),
    now: nowOf(shared),
    itemShift: await reserveItemNumbers(file, shared),
    merge: await makeRoom(file, shared),
    openItems: new Set(open.map(({ id }) => id)),
  };
  const rows: Record<string, number> = {};
  for (const [table, rule] of Object.entries(RULES)) {
    if (rule !== "stays") rows[table] = await copyTable(file, shared, table, rule as AnyRule, moving);
  }
  await shared
    .updateTable("journal_mark")
    .set({ counted_to: sql`greatest(counted_to, ${await newestEventId(shared)})` })
    .execute();
  const renumbered = moving.itemShift > 0 ? open.map(({ id }) => ({ from: id, to: id + moving.itemShift })) : [];
  return { rows, renumbered, overlaps: moving.merge.overlaps };
}

async function copyTable(file: Store, shared: Store, table: string, rule: AnyRule, moving: Moving): Promise<number> {
  const change: NonNullable<AnyRule["change"]> = rule.change ?? ((row) => row);
  const { onConflict } = rule;
  let count = 0;
  for await (const batch of batchesOf<Row>(file, table)) {
    count += batch.length;
    const rows = batch.flatMap<Row>(
      (row) => change(row.host === null ? { ...row, host: moving.host } : row, moving) ?? [],
    );
    if (rows.length === 0) continue;
    if (typeof onConflict === "function") await onConflict(shared, rows);
    else {
      const insert = (shared as unknown as Kysely<Record<string, Row>>).insertInto(table).values(rows);
      await (onConflict ? insert.onConflict((conflict) => conflict.doNothing()) : insert).execute();
    }
  }
  return count;
}

/**
 * The file's numbers go on where the database's have ended, so the first store keeps its own. Those of pruned items
 * stay used up. Returns the shift.
 */
async function reserveItemNumbers(file: Store, shared: Store): Promise<number> {
  const [ours] = (await sql<{ seq: number }>`select seq from sqlite_sequence where name = 'review_items'`.execute(file))
    .rows;
  const [theirs] = (
    await sql<{ next: number }>`select case when is_called then last_value + 1 else last_value end as next
      from review_items_id_seq`.execute(shared)
  ).rows;
  const shift = (theirs?.next ?? 1) - 1;
  // Unlike `setval`, this is undone if the move fails.
  if (ours) await sql`alter sequence review_items_id_seq restart with ${sql.lit(shift + ours.seq + 1)}`.execute(shared);
  return shift;
}
