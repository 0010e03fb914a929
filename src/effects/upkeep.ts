import { itemsToActOn } from "../review/queue.ts";
import { change } from "./change.ts";
import type { Ledger } from "./ledger.ts";
import type { Operation } from "./operation.ts";
import { isSending, isStale, refresh } from "./refresh.ts";
import { readDue, readOperation } from "./rows.ts";
import { withOperation } from "./settle.ts";

const MOST_AT_ONCE = 1000;
const OVERDUE_MS = 120_000;

/**
 * Notices deaths and acts on the owner's answers. Any process may do it at any time, and with nothing to notice it
 * only reads. Returns the open operations that are due.
 */
export async function sweep(ledger: Ledger): Promise<Operation[]> {
  for (const { question, subject } of await itemsToActOn(ledger.store)) {
    const operation = question.startsWith("effect_") && (await readOperation(ledger.store, subject));
    if (operation && !isSending(ledger, operation)) await withOperation(ledger, subject, refresh);
  }
  const due = await readDue(ledger.store, ["attempted", "reconciling", "unknown"], ledger.now(), MOST_AT_ONCE);
  const fresh: Operation[] = [];
  for (const operation of due) {
    fresh.push((isStale(ledger, operation) && (await withOperation(ledger, operation.id, refresh))) || operation);
  }
  return fresh;
}

/** As `sweep`, for a process that makes no look-ups: one that nobody has made in time goes to review. */
export async function sweepWithoutLooking(ledger: Ledger): Promise<Operation[]> {
  const isOverdue = ({ state, lookup, lookedInVain, dueAt = Infinity }: Operation): boolean =>
    state === "unknown" && lookup !== undefined && !lookedInVain && dueAt < ledger.now() - OVERDUE_MS;
  const set = { lookedInVain: true, lastLook: "it is overdue, since `clawmend serve` is not running" };
  const due = await sweep(ledger);
  for (const { id } of due.filter(isOverdue)) {
    await withOperation(
      ledger,
      id,
      async (locked, operation) => isOverdue(operation) && change(locked, operation, { set }),
    );
  }
  return due;
}

/** Asks whoever makes the look-ups for one now. */
export async function requestLook(ledger: Ledger, id: string): Promise<void> {
  await withOperation(ledger, id, async (locked, operation) => {
    if (operation.state === "unknown")
      await change(locked, operation, { set: { dueAt: Math.min(operation.dueAt ?? Infinity, ledger.now()) } });
  });
}
