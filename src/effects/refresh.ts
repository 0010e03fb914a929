import type { ReviewItem } from "../review/item.ts";
import { readItem } from "../review/queue.ts";
import { markAbsent } from "./absent.ts";
import { change } from "./change.ts";
import type { Ledger, Locked } from "./ledger.ts";
import type { Operation, StoredResult } from "./operation.ts";

/** Brings an operation up to date with what happened outside the ledger: a death, or the owner's answer. */
export async function refresh(ledger: Locked, stored: Operation): Promise<Operation> {
  let operation = stored;
  if (hasLostHolder(ledger, operation)) {
    const reason = operation.endedAt === undefined ? "the process that made it ended with no result" : operation.reason;
    operation = await loseTrack(ledger, operation, { reason });
  } else if (hasJustEnded(ledger, operation)) {
    operation = await change(ledger, operation, { set: { endedAt: ledger.now() }, reschedule: true });
  }
  const item = operation.review && (await readItem(ledger.store, operation.review.id));
  return item ? actOn(ledger, operation, item) : operation;
}

/** Whether `refresh` would find a death. It needs no lock, so a look at a live attempt costs no commit. */
export function isStale(ledger: Ledger, operation: Operation): boolean {
  return hasLostHolder(ledger, operation) || hasJustEnded(ledger, operation);
}

export function loseTrack(
  ledger: Locked,
  operation: Operation,
  set: Partial<Operation>,
  result?: StoredResult,
): Promise<Operation> {
  const endedAt = operation.endedAt ?? (isSending(ledger, operation) ? undefined : ledger.now());
  return change(ledger, operation, { transition: "lose_track", set: { ...set, endedAt }, result });
}

export function isSending(ledger: Ledger, { endedAt, senders, host }: Operation): boolean {
  return endedAt === undefined && host === ledger.host && ledger.livingSenders(senders).length > 0;
}

function hasLostHolder(ledger: Ledger, operation: Operation): boolean {
  const { holder, host } = operation;
  if (!holder || (holder.background && isSending(ledger, operation))) return false;
  return (holder.until ?? Infinity) < ledger.now() || (host === ledger.host && !ledger.isAlive(holder.process));
}

function hasJustEnded(ledger: Ledger, operation: Operation): boolean {
  const { state, endedAt, host } = operation;
  return state === "unknown" && endedAt === undefined && host === ledger.host && !isSending(ledger, operation);
}

async function actOn(
  ledger: Locked,
  operation: Operation,
  { id, status, closedBy: by }: ReviewItem,
): Promise<Operation> {
  const reason = `review item ${id} was ${status}`;
  if (status === "rejected") return change(ledger, operation, { transition: "abandon", by, set: { reason } });
  // An approval waits for a look-up, a replay or a stray process that may yet show the write to be there.
  if (status !== "approved" || operation.holder || isSending(ledger, operation)) return operation;
  return markAbsent(ledger, operation, { settledBy: "owner", reason, by, approved: true });
}
