import type { LazyStore } from "../store/lazy-store.ts";
import { precompiled } from "../store/precompiled.ts";
import type { Store } from "../store/store.ts";
import type { AnyEvent, JournalEvent } from "./event.ts";

const FLUSH_EVERY_MS = 250;
const ROWS_PER_INSERT = 500;
/** While the database fails, this many events wait for it; older ones are dropped. */
const MAX_WAITING = 10_000;

export interface Journal {
  /** Never throws and never waits: events are written in batches. */
  record(event: JournalEvent): void;
  /** Writes what is waiting. Never rejects. */
  flush(): Promise<void>;
  /** Why the last write failed, until one succeeds. */
  error(): string | undefined;
}

export function createJournal(store: LazyStore, warn: (message: string) => void): Journal {
  let waiting: JournalEvent[] = [];
  let timer: NodeJS.Timeout | undefined;
  let writing = Promise.resolve();
  let lastError: string | undefined;

  async function write(): Promise<void> {
    const batch = waiting;
    waiting = [];
    try {
      while (batch.length > 0) {
        await (await store.get()).insertInto("journal").values(batch.slice(0, ROWS_PER_INSERT).map(toRow)).execute();
        batch.splice(0, ROWS_PER_INSERT);
        lastError = undefined;
      }
    } catch (error) {
      if (lastError === undefined) warn(`The journal cannot be written; turns go on. ${(error as Error).message}`);
      lastError = (error as Error).message;
      waiting = batch.concat(waiting).slice(-MAX_WAITING);
      flushSoon();
    }
  }

  function flush(): Promise<void> {
    clearTimeout(timer);
    timer = undefined;
    writing = writing.then(write);
    return writing;
  }

  function flushSoon(): void {
    timer ??= setTimeout(flush, lastError === undefined ? FLUSH_EVERY_MS : 10 * FLUSH_EVERY_MS).unref();
  }

  return {
    record(event) {
      waiting.push(event);
      flushSoon();
    },
    flush,
    error: () => lastError,
  };
}

const insertOne = precompiled((store, row: ReturnType<typeof toRow>) => store.insertInto("journal").values(row));

/** Writes at once, for an event that belongs to a transaction. */
export async function writeEvent(store: Store, event: AnyEvent): Promise<void> {
  await insertOne(store, toRow(event));
}

function toRow(event: AnyEvent) {
  const { at, part, run, action, detail } = event;
  const { model = null, class: cause = null, attempt = null, delayMs } = event as Partial<JournalEvent>;
  const delay_ms = delayMs === undefined ? null : Math.round(delayMs);
  return {
    at,
    part,
    run,
    model,
    class: cause,
    action,
    attempt,
    delay_ms,
    detail: detail ? JSON.stringify(detail) : null,
  };
}
