import { CommitInDoubt } from "../store/errors.ts";
import type { LazyStore } from "../store/lazy-store.ts";
import { precompiled } from "../store/precompiled.ts";
import type { Store } from "../store/store.ts";
import { inTransaction } from "../store/transaction.ts";
import { hostOf, nowOf } from "../store/vantage.ts";
import type { AnyEvent, EventDetail, JournalEvent } from "./event.ts";
import { maskName } from "./mask-name.ts";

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
  let isQueued = false;
  let lastError: string | undefined;

  async function write(): Promise<void> {
    isQueued = false;
    const batch = waiting;
    waiting = [];
    try {
      while (batch.length > 0) {
        await writeBatch(await store.get(), batch.slice(0, ROWS_PER_INSERT)).catch(unlessInDoubt);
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
    // Failed turns wait for this. Under a lock, a write for each would queue up faster than they give up.
    if (!isQueued) writing = writing.then(write);
    isQueued = true;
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

/** A batch that may have been saved is not written again, since it would be counted twice. */
function unlessInDoubt(error: unknown): void {
  if (!(error instanceof CommitInDoubt)) throw error;
}

/** Their times were read from this host's clock, and are stored by the database's. */
async function writeBatch(store: Store, events: readonly JournalEvent[]): Promise<void> {
  const [host, aheadMs] = [hostOf(store), skewOf(store)];
  await inTransaction(store, (db) =>
    db
      .insertInto("journal")
      .values(events.map((event) => toRow(event, host, event.at + aheadMs)))
      .execute(),
  );
}

function skewOf(store: Store): number {
  const skewMs = Math.round(nowOf(store) - Date.now());
  return Math.abs(skewMs) > 1 ? skewMs : 0;
}

const insertOne = precompiled((store, row: ReturnType<typeof toRow>) => store.insertInto("journal").values(row));

/** Writes at once. `store` must hold the write lock. */
export async function writeEvent(store: Store, event: AnyEvent): Promise<void> {
  await insertOne(store, toRow(event, hostOf(store), event.at));
}

function toRow(event: AnyEvent, host: string | null, at: number) {
  const { part, run, action, detail } = event;
  const { model = null, class: cause = null, attempt = null, delayMs } = event as Partial<JournalEvent>;
  const delay_ms = delayMs === undefined ? null : Math.round(delayMs);
  return {
    at,
    host,
    part,
    run,
    model: model && maskName(model),
    class: cause,
    action,
    attempt,
    delay_ms,
    detail: detail ? JSON.stringify(withNamesMasked(detail as EventDetail)) : null,
  };
}

/** A rule's field may be one that the model made up. */
function withNamesMasked(detail: EventDetail): EventDetail {
  const { to, rules } = detail;
  return to || rules
    ? { ...detail, to: to && maskName(to), rules: rules?.map((rule) => rule.replace(/^.*(?=:)/s, maskName)) }
    : detail;
}
