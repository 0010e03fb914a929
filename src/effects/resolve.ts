import { UsageError } from "../config/usage-error.ts";
import type { Store } from "../store/store.ts";
import { markAbsent } from "./absent.ts";
import { change } from "./change.ts";
import type { Ledger } from "./ledger.ts";
import { type Operation, scopeOfKey, scopePrefix, shortId } from "./operation.ts";
import { isSending, refresh } from "./refresh.ts";
import { readByPrefix } from "./rows.ts";
import { withOperation } from "./settle.ts";
import { nextState } from "./states.ts";
import { LONGEST_LINE, storedText } from "./stored-text.ts";

export type Resolution = { is: "confirmed"; receipt?: string } | { is: "absent" };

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

/** Records what the owner has found out. */
export async function resolve(ledger: Ledger, id: string, resolution: Resolution, by: string): Promise<Operation> {
  const resolved = await withOperation(ledger, id, async (locked, stored) => {
    const operation = await refresh(locked, stored);
    const { state, holder, endedAt } = operation;
    const transition = resolution.is === "confirmed" ? "confirm" : "prove_absent";
    if (state === (resolution.is === "confirmed" ? "confirmed" : "confirmed_absent")) return operation;
    if (!nextState(state, transition)) throw new Error(`It is ${state}, so it cannot be resolved as ${resolution.is}.`);
    const reason = "resolved by the owner";
    if (resolution.is === "confirmed") {
      const receipt = resolution.receipt && storedText(resolution.receipt, LONGEST_LINE);
      return change(locked, operation, {
        transition,
        by,
        set: { receipt, reason, settledBy: "owner", wantsRun: undefined },
      });
    }
    const isHeld = holder !== undefined && endedAt === undefined && operation.host === locked.host;
    if (isHeld || isSending(locked, operation)) {
      const pids = locked.livingSenders(operation.senders).join(", ") || holder?.process.pid;
      throw new Error(
        `It is still running (pid ${pids}) and may yet take effect. Wait for it or end it; nothing was changed.`,
      );
    }
    return markAbsent(locked, operation, { settledBy: "owner", reason, by });
  });
  if (!resolved) throw new UsageError("No operation has that id.");
  return resolved;
}
