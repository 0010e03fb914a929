import type { Listing } from "../../contract.ts";

export interface Identified {
  id: string | number;
}

/** A list as it is on the screen, where no row may move by itself. */
export interface SteadyRows<Row> {
  places: { row: Row; isGone: boolean }[];
  /** New rows that would push the others down, and so wait to be asked for. */
  waiting: number;
  before?: string;
}

export type Arrivals = "append" | "wait";

export function freshRows<Row>({ rows, before }: Listing<Row>): SteadyRows<Row> {
  return { places: rows.map((row) => ({ row, isGone: false })), waiting: 0, before };
}

/** Brings in the newest page. Each row keeps its place, even one that has left the list. */
export function mergeNewest<Row extends Identified>(
  shown: SteadyRows<Row>,
  newest: Listing<Row>,
  arrivals: Arrivals,
): SteadyRows<Row> {
  const byId = new Map(newest.rows.map((row) => [row.id, row]));
  const oldest = newest.rows.at(-1)?.id;
  // A row that is not on the newest page may only have moved to the next. Numbers tell, since they count up.
  const hasLeft = (id: Row["id"]): boolean => !newest.before || (typeof id === "number" && id > Number(oldest));
  const places = shown.places.map(({ row, isGone }) => ({
    row: byId.get(row.id) ?? row,
    isGone: !byId.has(row.id) && (isGone || hasLeft(row.id)),
  }));
  if (places.length === 0) return freshRows(newest);
  const added = unseen(shown, newest);
  if (arrivals === "wait") return { ...shown, places, waiting: added.length };
  // An empty list is the plainer news, and has nothing to press by mistake.
  if (newest.rows.length === 0) return freshRows(newest);
  // Arrivals that fill a whole page may have others behind them.
  const before = added.length === newest.rows.length ? newest.before : shown.before;
  return { places: [...places, ...added], waiting: 0, before };
}

export function addOlder<Row extends Identified>(shown: SteadyRows<Row>, older: Listing<Row>): SteadyRows<Row> {
  return { ...shown, places: [...shown.places, ...unseen(shown, older)], before: older.before };
}

function unseen<Row extends Identified>(shown: SteadyRows<Row>, page: Listing<Row>): SteadyRows<Row>["places"] {
  const known = new Set(shown.places.map(({ row }) => row.id));
  return freshRows(page).places.filter(({ row }) => !known.has(row.id));
}
