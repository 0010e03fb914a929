import type { Selectable } from "kysely";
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

export function toRow({ id, scope, task, intent, target, payloadHash, state, host, dueAt, ...detail }: Operation): Row {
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

export async function readOperation(store: Store, id: string): Promise<Operation | undefined> {
  const row = await store.selectFrom("operations").select(COLUMNS).where("id", "=", id).executeTakeFirst();
  return row && fromRow(row);
}

/** Oldest first. */
export async function readByPrefix(store: Store, prefix: string, limit?: number): Promise<Operation[]> {
  const query = store.selectFrom("operations").select(COLUMNS).where("id", ">=", prefix).where("id", "<", `${prefix}~`);
  const rows = await (limit === undefined ? query.orderBy("seq") : query.limit(limit)).execute();
  return rows.map(fromRow);
}

/** Newest first. */
export async function readNewest(
  store: Store,
  states: readonly State[] | undefined,
  limit: number,
): Promise<Operation[]> {
  // They are picked from the index alone, so that only the rows which are wanted are read.
  const all = store.selectFrom("operations").select("seq").orderBy("seq", "desc").limit(limit);
  const newest = states ? all.where("state", "in", states) : all;
  const query = store.selectFrom("operations").select(COLUMNS).where("seq", "in", newest);
  return (await query.orderBy("seq", "desc").execute()).map(fromRow);
}

export async function countOperations(store: Store, states: readonly State[]): Promise<number> {
  const query = store.selectFrom("operations").select(store.fn.countAll().as("count")).where("state", "in", states);
  return Number((await query.executeTakeFirstOrThrow()).count);
}

/** Longest overdue first. */
export async function readDue(store: Store, states: readonly State[], by: number, limit: number): Promise<Operation[]> {
  const query = store.selectFrom("operations").select(COLUMNS).where("state", "in", states).where("due_at", "<=", by);
  return (await query.orderBy("due_at").limit(limit).execute()).map(fromRow);
}

export async function readResult(store: Store, id: string): Promise<StoredResult | undefined> {
  const row = await store.selectFrom("operations").select("result").where("id", "=", id).executeTakeFirst();
  return row?.result ? JSON.parse(row.result) : undefined;
}
