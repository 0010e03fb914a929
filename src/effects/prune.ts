import { setImmediate as yieldToOthers } from "node:timers/promises";
import { pruneItems } from "../review/queue.ts";
import { forgetHosts, mayPrune } from "../store/hosts.ts";
import type { Store } from "../store/store.ts";
import { repeat } from "../system/repeat.ts";
import { DAY_MS, HOUR_MS } from "../system/time.ts";
import { atomically, type LazyLedger, type Ledger, type Locked } from "./ledger.ts";
import { type Operation, scopePrefix } from "./operation.ts";
import { readByPrefix, readDue } from "./rows.ts";
import { STATES, UNSETTLED } from "./states.ts";

export const PRUNE_EVERY_MS = HOUR_MS;
const SETTLED = STATES.filter((state) => !UNSETTLED.includes(state));
/** Few enough that the write lock is held for milliseconds. */
const BATCH = 100;
/** Until then its rows are left to it, whatever this host's own setting. */
const LEAST_HOST_KEPT_MS = 30 * DAY_MS;

export interface Pruning {
  ledger: LazyLedger;
  keepDays(): number;
  warn(error: Error): void;
  signal: AbortSignal;
}

/** Prunes now and then every hour, until the signal. Never rejects. */
export function keepPruning({ ledger, keepDays, warn, signal }: Pruning): Promise<void> {
  return repeat(async () => prune(await ledger.get(), keepDays() * DAY_MS + ledger.doubtedMs()), {
    everyMs: PRUNE_EVERY_MS,
    signal,
    warn,
  });
}

/** Forgets what of this host's was settled more than `keepMs` ago. */
export async function prune(ledger: Ledger, keepMs: number): Promise<void> {
  const before = ledger.now() - keepMs;
  // State by state, so that the index gives each batch in order.
  for (const state of SETTLED) {
    while (await atomically(ledger, (locked) => pruneBatch(locked, state, before))) await yieldToOthers();
  }
  await atomically(ledger, async ({ store }) => {
    await forgetHosts(store, Math.min(before, ledger.now() - LEAST_HOST_KEPT_MS));
    await pruneItems(store, before);
    await pruneJobs(store);
  });
}

/** A job that was kept only to be run again for an approved call. */
async function pruneJobs(store: Store): Promise<void> {
  const served = store
    .selectFrom("occurrences")
    .select("id")
    .where("run_wanted_at", "is", null)
    .where("wanted_for", "=", "[]")
    .where(mayPrune(store));
  for (const { id } of await served.execute()) {
    if ((await readByPrefix(store, scopePrefix(id))).length === 0)
      await store.deleteFrom("occurrences").where("id", "=", id).execute();
  }
}

async function pruneBatch(ledger: Locked, state: Operation["state"], before: number): Promise<boolean> {
  const old = await readDue(ledger.store, { states: [state], by: before, whose: mayPrune(ledger.store), limit: BATCH });
  for (const scope of new Set(old.map((operation) => operation.scope))) await pruneScope(ledger, scope, before);
  return old.length === BATCH;
}

/** A scope goes as a whole: a new run for one of its operations has to know of all the others. */
async function pruneScope({ store, now }: Locked, scope: string, before: number): Promise<void> {
  const operations = await readByPrefix(store, scopePrefix(scope));
  const isDone = ({ state, review, dueAt = 0 }: Operation): boolean =>
    SETTLED.includes(state) && !review && dueAt <= before;
  const isKept = !operations.every(isDone);
  for (const { id, state, callerKey } of operations) {
    const row = store.updateTable("operations").where("id", "=", id);
    if (isKept) {
      if (SETTLED.includes(state)) await row.set({ due_at: now() }).execute();
      continue;
    }
    await store.deleteFrom("journal").where("run", "=", id).execute();
    // A caller may come back with its key at any time, so the key itself is never forgotten.
    if (callerKey) await row.set({ due_at: null, result: null }).execute();
    else await store.deleteFrom("operations").where("id", "=", id).execute();
  }
  if (!isKept)
    await store
      .deleteFrom("occurrences")
      .where("id", "=", operations[0]?.occurrence ?? "")
      .execute();
}
