import { type Insertable, type Selectable, sql } from "kysely";
import { addTotals } from "../../journal/statistics/totals.ts";
import type { Tables } from "../schema.ts";
import type { Store } from "../store.ts";
import type { Merge } from "./merge-operations.ts";

export interface Moving {
  host: string;
  boot: string;
  now: number;
  /** Added to the number of each review item. */
  itemShift: number;
  merge: Merge;
  /** The file's open review items, by their old numbers. */
  openItems: Set<number>;
}

interface Rule<Table> {
  /** The row as the database is to have it, or nothing to leave it behind. A `host` of null is stamped beforehand. */
  change?(row: Selectable<Table>, moving: Moving): Insertable<Table> | undefined;
  /** For rows whose key the database may have already. With no rule, that fails the move. */
  onConflict?: "keep theirs" | ((shared: Store, rows: Selectable<Table>[]) => Promise<unknown>);
}

/** What `store move` does with each table, in an order that puts a row after those that it refers to. */
export const RULES: { [Name in keyof Tables]: Rule<Tables[Name]> | "stays" } = {
  schema_version: "stays",
  hosts: "stays",
  journal_mark: "stays",
  run_notes: { change: (row, { boot }) => ({ ...row, boot }), onConflict: "keep theirs" },
  model_habits: { onConflict: "keep theirs" },
  review_items: {
    change(row, { itemShift, merge, now }) {
      const item = { ...row, id: row.id + itemShift, subject: merge.ids.get(row.subject) ?? row.subject };
      if (merge.dropped.has(row.subject)) {
        const closed = row.status === "open" ? { status: "withdrawn", closed_at: now } : {};
        return { ...item, ...closed, acted_at: row.acted_at ?? now };
      }
      // The owner has been told a number that is now another item's.
      return itemShift > 0 && row.status === "open" ? { ...item, tell_at: row.tell_at ?? now } : item;
    },
  },
  held_outputs: { change: withItemShifted },
  held_actions: { change: withItemShifted },
  notice_channels: { onConflict: "keep theirs" },
  notices: {
    change: (row, moving) =>
      moving.itemShift > 0 && moving.openItems.has(row.item) ? undefined : withItemShifted(row, moving),
  },
  operations: {
    change({ seq: _, ...row }, { merge, itemShift, boot }) {
      if (merge.dropped.has(row.id)) return undefined;
      const detail = { ...withItemsShifted(JSON.parse(row.detail), itemShift), boot };
      if (merge.turns.has(row.id)) detail.turn = Math.max(detail.turn, merge.turns.get(row.id) as number);
      return { ...row, id: merge.ids.get(row.id) ?? row.id, detail: JSON.stringify(detail) };
    },
  },
  occurrences: {
    change(row, { merge }) {
      const wanted: string[] | null = row.wanted_for && JSON.parse(row.wanted_for);
      return { ...row, wanted_for: wanted && JSON.stringify(wanted.map((id) => merge.ids.get(id) ?? id)) };
    },
    onConflict: "keep theirs",
  },
  journal: {
    change({ id: _, ...row }, { merge, itemShift }) {
      const namesItem = itemShift > 0 && row.detail?.includes("item");
      const detail = namesItem ? JSON.stringify(withItemsShifted(JSON.parse(row.detail ?? ""), itemShift)) : row.detail;
      return { ...row, run: row.run && (merge.ids.get(row.run) ?? row.run), detail };
    },
  },
  journal_totals: { change: (row, { host }) => ({ ...row, host: row.host || host }), onConflict: addTotals },
  run_parts: { onConflict: "keep theirs" },
  track_records: {
    onConflict: (shared, rows) =>
      shared
        .insertInto("track_records")
        .values(rows)
        .onConflict((conflict) =>
          conflict.columns(["contract", "model"]).doUpdateSet({
            times_right: sql`track_records.times_right + excluded.times_right`,
            times_wrong: sql`track_records.times_wrong + excluded.times_wrong`,
          }),
        )
        .execute(),
  },
};

function withItemShifted<Row extends { item: number }>(row: Row, { itemShift }: Moving): Row {
  return { ...row, item: row.item + itemShift };
}

interface NamesItems {
  item?: number;
  lastItem?: number;
  review?: { id: number };
  reason?: string;
  turn: number;
}

/** For the `detail` of an operation or an event. */
function withItemsShifted(detail: NamesItems, shift: number): NamesItems {
  const { item, lastItem, review, reason } = detail;
  return {
    ...detail,
    item: item && item + shift,
    lastItem: lastItem && lastItem + shift,
    review: review?.id ? { ...review, id: review.id + shift } : review,
    reason: reason?.replace(/(?<=^review item )\d+/, (id) => String(Number(id) + shift)),
  };
}
