import { setImmediate as yieldToOthers } from "node:timers/promises";
import { pruneItems } from "../review/queue.ts";
import { atomically, type Ledger, type Locked } from "./ledger.ts";
import { type Operation, scopePrefix } from "./operation.ts";
import { readByPrefix, readDue } from "./rows.ts";
import { STATES, UNSETTLED } from "./states.ts";

export const PRUNE_EVERY_MS = 3_600_000;
export const DAY_MS = 86_400_000;
const SETTLED = STATES.filter((state) => !UNSETTLED.includes(state));
/** Few enough that the write lock is held for milliseconds. */
const BATCH = 100;

/** Forgets what was settled more than `keepMs` ago. */
export async function prune(ledger: Ledger, keepMs: number): Promise<void> {
  const before = ledger.now() - keepMs;
  // State by state, so that the index gives each batch in order.
  for (const state of SETTLED) {
    while (await atomically(ledger, (locked) => pruneBatch(locked, state, before))) await yieldToOthers();
  }
  await atomically(ledger, ({ store }) => pruneItems(store, before));
}

async function pruneBatch(ledger: Locked, state: Operation["state"], before: number): Promise<boolean> {
  const old = await readDue(ledger.store, [state], before, BATCH);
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
