import { UsageError } from "../config/usage-error.ts";
import { AlreadyDecided, markResolved, readItem } from "../review/queue.ts";
import { nameOfHost } from "../store/hosts.ts";
import type { Store } from "../store/store.ts";
import { markAbsent } from "./absent.ts";
import { change } from "./change.ts";
import type { Ledger, Locked } from "./ledger.ts";
import { type Operation, scopeOfKey, scopePrefix, shortId } from "./operation.ts";
import { isHere, isSilent } from "./presence.ts";
import { isSending, refresh } from "./refresh.ts";
import { readByPrefix } from "./rows.ts";
import { withOperation } from "./settle.ts";
import { nextState } from "./states.ts";
import { LONGEST_LINE, storedText } from "./stored-text.ts";

export type Resolution = (
  | { is: "confirmed"; receipt?: string }
  /** `hostGone`: the owner knows that the silent host which made the attempt runs none of it any more. */
  | { is: "absent"; hostGone?: boolean }
) & {
  /** A decision that someone has made since then stands. By default any does, as for an answer to an open item. */
  askedAt?: number;
};

/** By a caller's key, or by an id, its short form or its start. */
export async function findOperation(store: Store, name: string): Promise<Operation> {
  const [byKey] = await readByPrefix(store, scopePrefix(scopeOfKey(name)), 1);
  if (byKey) return byKey;
  const [first, second] = name === "" ? [] : await readById(store, name);
  if (!first) throw new UsageError("No operation has that id or key. See `clawmend effects list`.");
  if (second && first.id !== name) {
    throw new UsageError(
      `Several operations have such an id, among them ${first.id} and ${second.id}. Give all of it.`,
    );
  }
  return first;
}

async function readById(store: Store, name: string): Promise<Operation[]> {
  const [, scope] = /^([\da-f]{8})-/.exec(name) ?? [];
  if (!scope) return readByPrefix(store, name, 2);
  return (await readByPrefix(store, scope)).filter(({ id }) => shortId(id) === name);
}

/** Records what the owner has found out. Unlike a verdict, it may later put right what was decided before. */
export async function resolve(ledger: Ledger, id: string, resolution: Resolution, by: string): Promise<Operation> {
  const { askedAt = 0 } = resolution;
  const resolved = await withOperation(ledger, id, async (locked, stored) => {
    const operation = await refresh(locked, stored);
    const { state, review, lastItem } = operation;
    const asked = await readItem(locked.store, review?.id ?? lastItem ?? 0);
    if (asked?.subject === id && asked.closedBy && Number(asked.closedAt) > askedAt) throw new AlreadyDecided(asked);

    const transition = resolution.is === "confirmed" ? "confirm" : "prove_absent";
    if (state === (resolution.is === "confirmed" ? "confirmed" : "confirmed_absent")) return operation;
    if (!nextState(state, transition)) throw new Error(`It is ${state}, so it cannot be resolved as ${resolution.is}.`);
    if (review) await markResolved(locked.store, review.id, by, locked.now());
    const reason = "resolved by the owner";
    if (resolution.is === "confirmed") {
      const receipt = resolution.receipt && storedText(resolution.receipt, LONGEST_LINE);
      return change(locked, operation, {
        transition,
        by,
        set: { receipt, reason, settledBy: "owner", wantsRun: undefined },
      });
    }
    await requireEnded(locked, operation, resolution.hostGone);
    const approved = review && asked?.status === "approved" ? true : undefined;
    return markAbsent(locked, operation, { settledBy: "owner", reason, by, approved });
  });
  if (!resolved) throw new UsageError("No operation has that id.");
  return resolved;
}

async function requireEnded(ledger: Locked, operation: Operation, hostGone = false): Promise<void> {
  const { holder, unheard, endedAt, senders, host } = operation;
  if (!isSending(ledger, operation) && (holder === undefined || endedAt !== undefined)) return;
  if (isHere(ledger, operation)) {
    const pids = ledger.livingSenders(senders).join(", ") || (unheard ?? holder)?.process.pid;
    throw new Error(
      `It is still running (pid ${pids}) and may yet take effect. Wait for it or end it; nothing was changed.`,
    );
  }
  const isUnheard = await isSilent(ledger, operation);
  if (isUnheard && hostGone) return;
  const advice = isUnheard
    ? "Resolve it there, or add --host-gone if you know that the host is off or has restarted"
    : "That host is up, so wait or resolve it there";
  throw new Error(
    `It may still be running on ${await nameOfHost(ledger.store, host)}, and may yet take effect. ${advice}; nothing was changed.`,
  );
}
