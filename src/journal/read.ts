import type { Selectable } from "kysely";
import { parseJson } from "../protocols/json.ts";
import type { Tables } from "../store/schema.ts";
import type { Store } from "../store/store.ts";
import type { AnyEvent, JournalEvent } from "./event.ts";
import { maskName } from "./mask-name.ts";

export interface EventQuery {
  /** A run's or an operation's id, or the start of one. */
  run?: string;
  /** `run` is a whole id. One operation's may be the start of another's. */
  exact?: boolean;
  parts?: readonly AnyEvent["part"][];
  since?: number;
  afterId?: number;
  limit: number;
}

export type JournalQuery = Omit<EventQuery, "parts"> & { part?: JournalEvent["part"] };

export type StoredEvent<Event = JournalEvent> = Event & { id: number; host?: string };

/** The relay's decisions, on real faults or a drill's. */
export function readJournal(store: Store, { part, ...query }: JournalQuery): Promise<StoredEvent[]> {
  return readEvents(store, { ...query, parts: part ? [part] : ["relay", "drill"] }) as Promise<StoredEvent[]>;
}

/** The newest events that match, oldest first. */
export async function readEvents(
  store: Store,
  { run, exact, parts, since, afterId, limit }: EventQuery,
): Promise<StoredEvent<AnyEvent>[]> {
  let query = store.selectFrom("journal").selectAll().orderBy("id", "desc").limit(limit);
  if (run !== undefined) query = query.where("run", ">=", run).where("run", "<=", exact ? run : `${run}~`);
  // SQLite uses the index of the relay's events only for "=".
  if (parts)
    query = parts.length === 1 ? query.where("part", "=", parts[0] as string) : query.where("part", "in", parts);
  if (since !== undefined) query = query.where("at", ">=", since);
  if (afterId !== undefined) query = query.where("id", ">", afterId);
  return eventsOf(await query.execute()).reverse();
}

/** The oldest events past an id. */
export async function readEventsAfter(store: Store, id: number, limit: number): Promise<StoredEvent<AnyEvent>[]> {
  return eventsOf(
    await store.selectFrom("journal").selectAll().where("id", ">", id).orderBy("id").limit(limit).execute(),
  );
}

export async function newestEventId(store: Store): Promise<number> {
  return (await store.selectFrom("journal").select(store.fn.max<number>("id").as("id")).executeTakeFirst())?.id ?? 0;
}

/** A damaged row is read with what it has, since one that threw would stop the counting and the pruning for good. */
export function eventsOf(rows: readonly Selectable<Tables["journal"]>[]): StoredEvent<AnyEvent>[] {
  return rows.map(
    ({ delay_ms, detail, ...row }) =>
      ({
        ...row,
        host: row.host ?? undefined,
        run: row.run ?? "",
        // Older rows hold the name as it was sent.
        model: row.model === null ? undefined : maskName(row.model),
        class: row.class ?? undefined,
        attempt: row.attempt ?? undefined,
        delayMs: delay_ms ?? undefined,
        detail: (detail === null ? undefined : parseJson(detail)) ?? undefined,
      }) as StoredEvent<AnyEvent>,
  );
}
