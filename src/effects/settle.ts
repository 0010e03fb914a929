import type { Senders } from "../system/processes.ts";
import { markAbsent } from "./absent.ts";
import { change } from "./change.ts";
import { atomically, type Ledger, type Locked } from "./ledger.ts";
import type { Holder, Operation, StoredResult, Ticket } from "./operation.ts";
import { loseTrack, refresh } from "./refresh.ts";
import { readOperation } from "./rows.ts";
import { nextState } from "./states.ts";
import { LONGEST_LINE, storedResult, storedText } from "./stored-text.ts";
import type { Outcome } from "./write.ts";

const NO_KEY = { sentKey: undefined, replayUntil: undefined };

export interface Report {
  outcome: Outcome;
  result?: StoredResult;
  /** The caller was not shown this result. */
  unseen?: boolean;
  /** It went out without the key that it was given, so it cannot be replayed. */
  keyLost?: boolean;
}

/** Records how an attempt ended. A result that comes late still settles it, but never disturbs a later attempt. */
export function settle(ledger: Ledger, ticket: Ticket, report: Report): Promise<Operation | undefined> {
  const result = report.result && storedResult(report.result);
  return withOperation(ledger, ticket.id, (locked, operation) =>
    apply(locked, operation, ticket, { ...report, result }),
  );
}

/** Records where an attempt that is still under way can be found. */
export function follow(
  ledger: Ledger,
  { id, turn, attempt }: Ticket,
  { background, senders, keyLost }: { background?: Holder["background"]; senders: Senders; keyLost?: boolean },
): Promise<Operation | undefined> {
  return withOperation(ledger, id, async (locked, operation) => {
    const isUnheard = operation.unheard !== undefined && operation.attempts === attempt;
    const holder = isUnheard ? operation.unheard : operation.turn === turn && operation.holder;
    if (!holder) return operation;
    const followed = { ...holder, background, until: undefined };
    const set = { ...(isUnheard ? { unheard: followed } : { holder: followed }), senders, ...(keyLost && NO_KEY) };
    return change(locked, operation, { set });
  });
}

/** `work` gets the operation as it is under the lock. Nothing, if it has been pruned. */
export function withOperation<Result>(
  ledger: Ledger,
  id: string,
  work: (ledger: Locked, operation: Operation) => Promise<Result>,
): Promise<Result | undefined> {
  return atomically(ledger, async (locked) => {
    const operation = await readOperation(locked.store, id);
    return operation && work(locked, operation);
  });
}

async function apply(ledger: Locked, operation: Operation, ticket: Ticket, report: Report): Promise<Operation> {
  const { outcome, result, unseen } = report;
  const { state, holder, pass } = operation;
  const isLatest = ticket.attempt === operation.attempts;

  if (outcome.is === "confirmed") {
    const receipt = outcome.receipt === undefined ? operation.receipt : storedText(outcome.receipt, LONGEST_LINE);
    const seenBy = isLatest && !unseen ? pass : operation.seenBy;
    if (!nextState(state, "confirm")) return change(ledger, operation, { set: { receipt, seenBy }, result });
    const set = { receipt, seenBy, settledBy: "result", reason: undefined, wantsRun: undefined } as const;
    return change(ledger, operation, { transition: "confirm", set, result });
  }

  const reason = storedText(outcome.reason, LONGEST_LINE);
  const isOpen = state === "attempted" || state === "unknown" || state === "reconciling";
  if (outcome.is === "absent" && isLatest && isOpen && !operation.replayed) {
    return markAbsent(ledger, operation, { settledBy: "result", reason, result });
  }
  if (operation.unheard && isLatest && isOpen) {
    const set = { reason, unheard: undefined, ...(report.keyLost && NO_KEY) };
    return refresh(ledger, await change(ledger, operation, { set, result, reschedule: true }));
  }
  if (!holder || operation.turn !== ticket.turn) return operation;
  return loseTrack(ledger, operation, { reason, ...(report.keyLost && NO_KEY) }, result);
}
