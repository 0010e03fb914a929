import { type Expression, type Selectable, type SqlBool, sql } from "kysely";
import { precompiled } from "../store/precompiled.ts";
import type { Tables } from "../store/schema.ts";
import type { Store } from "../store/store.ts";
import type { Operation, StoredResult } from "./operation.ts";
import type { State } from "./states.ts";

const COLUMNS = [
  "id",
  "scope",
  "task",
  "intent",
  "target",
  "payload_hash",
  "state",
  "host",
  "due_at",
  "detail",
] as const;

type Row = Pick<Selectable<Tables["operations"]>, (typeof COLUMNS)[number]>;
type Range = { from: string; to: string };

function toRow({ id, scope, task, intent, target, payloadHash, state, host, dueAt, ...detail }: Operation): Row {
  const due_at = dueAt === undefined ? null : Math.round(dueAt);
  return {
    id,
    scope,
    task,
    intent,
    target,
    payload_hash: payloadHash,
    state,
    host,
    due_at,
    detail: JSON.stringify(detail),
  };
}

function fromRow({ payload_hash, due_at, detail, ...columns }: Row): Operation {
  return { ...columns, payloadHash: payload_hash, dueAt: due_at ?? undefined, ...JSON.parse(detail) };
}

const insert = precompiled((store, row: Row) => store.insertInto("operations").values(row));
const update = precompiled(updating);
const updateWithResult = precompiled(updating);
const selectOne = precompiled((store, { id }: { id: string }) =>
  store.selectFrom("operations").select(COLUMNS).where("id", "=", id),
);
const selectRange = precompiled((store, range: Range) => inRange(store, range).orderBy("seq"));

function updating(store: Store, { id, scope, task, intent, target, ...changing }: Row & { result?: string | null }) {
  return store.updateTable("operations").set(changing).where("id", "=", id);
}

function inRange(store: Store, { from, to }: Range) {
  return store.selectFrom("operations").select(COLUMNS).where("id", ">=", from).where("id", "<", to);
}

export async function insertOperation(store: Store, operation: Operation): Promise<void> {
  await insert(store, toRow(operation));
}

/** A `result` of null forgets the stored one. */
export async function updateOperation(store: Store, operation: Operation, result?: StoredResult | null): Promise<void> {
  const row = toRow(operation);
  await (result === undefined
    ? update(store, row)
    : updateWithResult(store, { ...row, result: result && JSON.stringify(result) }));
}

export async function readOperation(store: Store, id: string): Promise<Operation | undefined> {
  const [row] = await selectOne(store, { id });
  return row && fromRow(row);
}

/** Oldest first, unless there is a limit. */
export async function readByPrefix(store: Store, prefix: string, limit?: number): Promise<Operation[]> {
  const range = { from: prefix, to: `${prefix}~` };
  const rows = await (limit === undefined ? selectRange(store, range) : inRange(store, range).limit(limit).execute());
  return rows.map(fromRow);
}

/** Newest first. `before` is an operation's id; if that has been pruned, nothing is before it. */
export async function readNewest(
  store: Store,
  states: readonly State[] | undefined,
  limit: number,
  before?: string,
): Promise<Operation[]> {
  // They are picked from the index alone, so that only the rows which are wanted are read.
  const seqs = store.selectFrom("operations").select("seq");
  let newest = seqs.orderBy("seq", "desc").limit(limit);
  // Nearly all are confirmed, so those are found sooner from the table's end than by sorting the index.
  if (states) newest = newest.where(states.includes("confirmed") ? sql`state || ''` : "state", "in", states);
  if (before !== undefined) newest = newest.where("seq", "<", seqs.where("id", "=", before));
  const query = store.selectFrom("operations").select(COLUMNS).where("seq", "in", newest);
  return (await query.orderBy("seq", "desc").execute()).map(fromRow);
}

export async function countOperations(store: Store, states: readonly State[]): Promise<number> {
  const query = store.selectFrom("operations").select(store.fn.countAll().as("count")).where("state", "in", states);
  return Number((await query.executeTakeFirstOrThrow()).count);
}

export interface Due {
  states: readonly State[];
  by: number;
  whose: Expression<SqlBool>;
  limit: number;
  /** In place of the longest overdue. */
  latestFirst?: boolean;
}

export async function readDue(store: Store, { states, by, whose, limit, latestFirst }: Due): Promise<Operation[]> {
  const query = store.selectFrom("operations").select(COLUMNS).where("state", "in", states).where("due_at", "<=", by);
  return (
    await query
      .where(whose)
      .orderBy("due_at", latestFirst ? "desc" : "asc")
      .limit(limit)
      .execute()
  ).map(fromRow);
}

export async function readResult(store: Store, id: string): Promise<StoredResult | undefined> {
  const row = await store.selectFrom("operations").select("result").where("id", "=", id).executeTakeFirst();
  return row?.result ? JSON.parse(row.result) : undefined;
}
