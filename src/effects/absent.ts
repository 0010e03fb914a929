import { change } from "./change.ts";
import type { Locked } from "./ledger.ts";
import type { Operation, StoredResult } from "./operation.ts";
import { readByPrefix } from "./rows.ts";
import { wantRun } from "./runs-wanted.ts";

export interface Absence {
  settledBy: NonNullable<Operation["settledBy"]>;
  reason: string;
  by?: string;
  /** The owner asks for the job to run again. */
  approved?: boolean;
  result?: StoredResult;
}

/** Frees an operation for one more try. */
export async function markAbsent(ledger: Locked, operation: Operation, absence: Absence): Promise<Operation> {
  const { settledBy, reason, by, approved, result } = absence;
  const { occurrence, repeatBlocked, attempts } = operation;
  // We turned away the retry that would have made this write, so we owe it one. Beyond that the owner is asked.
  const wantsRun = occurrence !== undefined && (approved || (repeatBlocked && attempts === 1));
  const set = { settledBy, reason, wantsRun, approved, repeatBlocked: repeatBlocked && settledBy !== "owner" };
  const transition = operation.state === "confirmed_absent" ? undefined : "prove_absent";
  const after = await change(ledger, operation, { transition, by, set, result });
  if (wantsRun) await wantRun(ledger, occurrence, after.id);
  if (repeatBlocked) await dropRewordings(ledger, after);
  return after;
}

/** Calls that were held for fear of repeating it need no review now: the next try stands for them. */
async function dropRewordings(ledger: Locked, { id, intent }: Operation): Promise<void> {
  const atTarget = await readByPrefix(ledger.store, id.slice(0, id.lastIndexOf("-") + 1));
  const alike = atTarget.filter((one) => one.intent === intent);
  if (alike.some(({ state, attempts }) => attempts > 0 && state !== "confirmed_absent")) return;
  const set = { superseded: true, reason: `never sent; the next try of ${id} stands for it` };
  for (const held of alike.filter(({ state }) => state === "prepared")) {
    await change(ledger, held, { transition: "abandon", set });
  }
}
