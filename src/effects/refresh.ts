import type { ReviewItem } from "../review/item.ts";
import { readItem } from "../review/queue.ts";
import { nameOfHost } from "../store/hosts.ts";
import { markAbsent } from "./absent.ts";
import { change } from "./change.ts";
import type { Ledger, Locked } from "./ledger.ts";
import type { Holder, Operation, StoredResult } from "./operation.ts";
import { isHere, isSilent } from "./presence.ts";

/** Brings an operation up to date with what happened outside the ledger: a death, or the owner's answer. */
export async function refresh(ledger: Locked, stored: Operation): Promise<Operation> {
  let operation = stored;
  if (await hasLostHolder(ledger, operation)) {
    operation = await loseTrack(ledger, operation, await lossOf(ledger, operation));
  } else if (hasJustEnded(ledger, operation)) {
    const set = { endedAt: ledger.now(), unheard: undefined };
    operation = await change(ledger, operation, { set, reschedule: true });
  }
  const item = operation.review && (await readItem(ledger.store, operation.review.id));
  return item ? actOn(ledger, operation, item) : operation;
}

/** Whether `refresh` would find a death. It needs no lock, so a look at a live attempt costs no commit. */
export async function isStale(ledger: Ledger, operation: Operation): Promise<boolean> {
  return hasJustEnded(ledger, operation) || (await hasLostHolder(ledger, operation));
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

/** Whether the attempt may yet take effect. Another host's may, until that host has said that it has ended. */
export function isSending(ledger: Ledger, operation: Operation): boolean {
  const { endedAt, unheard, attempts, settledBy } = operation;
  if (endedAt !== undefined) return false;
  if (!isHere(ledger, operation)) return attempts > 0 && settledBy === undefined;
  return (!settledBy && !!unheard && isAtWork(ledger, unheard)) || hasSenders(ledger, operation);
}

export function hasSenders(ledger: Ledger, { senders }: Operation): boolean {
  return ledger.livingSenders(senders).length > 0;
}

function isAtWork(ledger: Ledger, { process, until = Infinity }: Holder): boolean {
  return until >= ledger.now() && ledger.isAlive(process);
}

async function hasLostHolder(ledger: Ledger, operation: Operation): Promise<boolean> {
  const { holder } = operation;
  if (!holder) return false;
  if (isHere(ledger, holder.place ?? operation)) {
    return !(holder.background && isSending(ledger, operation)) && !isAtWork(ledger, holder);
  }
  // A look-up has a lease. An attempt is its host's to judge for as long as that is heard from.
  return holder.place ? (holder.until ?? 0) < ledger.now() : isSilent(ledger, operation);
}

async function lossOf(ledger: Ledger, operation: Operation): Promise<Partial<Operation>> {
  const { holder, endedAt, host } = operation;
  if (endedAt !== undefined || holder?.place) return {};
  if (isHere(ledger, operation)) return { reason: "the process that made it ended with no result" };
  const reason = `its host, ${await nameOfHost(ledger.store, host)}, fell silent before it gave a result`;
  return { reason, unheard: holder, lookedInVain: true };
}

function hasJustEnded(ledger: Ledger, operation: Operation): boolean {
  const { state, endedAt } = operation;
  return state === "unknown" && endedAt === undefined && !isSending(ledger, operation);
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
