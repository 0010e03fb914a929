import type { Store } from "../store/store.ts";
import type { JournalEvent } from "./event.ts";

export interface JournalQuery {
  /** A run's id, or the start of one. */
  run?: string;
  part?: JournalEvent["part"];
  since?: number;
  afterId?: number;
  limit: number;
}

export type StoredEvent = JournalEvent & { id: number };

/** The newest events that match, oldest first. */
export async function readJournal(
  store: Store,
  { run, part, since, afterId, limit }: JournalQuery,
): Promise<StoredEvent[]> {
  let query = store.selectFrom("journal").selectAll().orderBy("id", "desc").limit(limit);
  if (run !== undefined) query = query.where("run", ">=", run).where("run", "<", `${run}~`);
  if (part !== undefined) query = query.where("part", "=", part);
  if (since !== undefined) query = query.where("at", ">=", since);
  if (afterId !== undefined) query = query.where("id", ">", afterId);
  const rows = await query.execute();
  return rows.reverse().map(
    ({ delay_ms, detail, ...row }) =>
      ({
        ...row,
        class: row.class ?? undefined,
        delayMs: delay_ms ?? undefined,
        detail: detail === null ? undefined : JSON.parse(detail),
      }) as StoredEvent,
  );
}
