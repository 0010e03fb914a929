import type { LazyStore } from "../store/lazy-store.ts";
import type { JournalEvent } from "./event.ts";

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
        const rows = batch.slice(0, ROWS_PER_INSERT).map(toRow);
        await (await store.get()).insertInto("journal").values(rows).execute();
        batch.splice(0, rows.length);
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

function toRow({ delayMs, detail, ...event }: JournalEvent) {
  return {
    ...event,
    class: event.class ?? null,
    delay_ms: delayMs === undefined ? null : Math.round(delayMs),
    detail: detail ? JSON.stringify(detail) : null,
  };
}
