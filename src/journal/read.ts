import type { Store } from "../store/store.ts";
import type { AnyEvent, JournalEvent } from "./event.ts";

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

export type StoredEvent<Event = JournalEvent> = Event & { id: number };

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
  const rows = await query.execute();
  return rows.reverse().map(
    ({ delay_ms, detail, ...row }) =>
      ({
        ...row,
        model: row.model ?? undefined,
        class: row.class ?? undefined,
        attempt: row.attempt ?? undefined,
        delayMs: delay_ms ?? undefined,
        detail: detail === null ? undefined : JSON.parse(detail),
      }) as StoredEvent<AnyEvent>,
  );
}
