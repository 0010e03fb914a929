import type { EffectEvent } from "../journal/event.ts";
import { writeEvent } from "../journal/journal.ts";
import { openItem, updateEvidence, withdrawItem } from "../review/queue.ts";
import { dueAt, questionOf, tellAt } from "./attention.ts";
import { evidenceOf } from "./evidence.ts";
import type { Locked } from "./ledger.ts";
import type { Operation, StoredResult } from "./operation.ts";
import { insertOperation, updateOperation } from "./rows.ts";
import { nextState, type Transition } from "./states.ts";

export interface Change {
  transition?: Transition;
  /** A decision that leaves the state as it is. */
  note?: "answer_repeat" | "block_repeat";
  /** Who decided, if a person did. */
  by?: string;
  set?: Partial<Operation>;
  /** `set` changes when it is next due. A transition always does. */
  reschedule?: boolean;
  /** Null forgets an earlier attempt's. */
  result?: StoredResult | null;
}

/** The one way in which an operation changes. Its history and its review item change in the same commit. */
export function change(ledger: Locked, before: Operation, step: Change): Promise<Operation> {
  return save(ledger, before, step, false);
}

/** As `change`, for an operation that has no row yet. */
export function create(ledger: Locked, prepared: Operation, step: Change): Promise<Operation> {
  return save(ledger, prepared, step, true);
}

async function save(ledger: Locked, before: Operation, step: Change, isNew: boolean): Promise<Operation> {
  const { store } = ledger;
  const { transition, note, by, set, result } = step;
  const now = ledger.now();
  const state = transition ? nextState(before.state, transition) : before.state;
  if (!state) throw new Error(`Operation ${before.id} is ${before.state}, which does not allow "${transition}".`);

  const after: Operation = { ...before, ...set, state };
  if (transition) after.updatedAt = now;
  if (after.endedAt !== before.endedAt) after.endedAtUptime = after.endedAt && ledger.uptimeMs?.();
  if (state !== "attempted" && state !== "reconciling") after.holder = undefined;
  if (transition || step.reschedule) after.dueAt = dueAt(after, now);
  after.review = await matchReview(ledger, after);
  after.lastItem = after.review?.id ?? before.review?.id ?? before.lastItem;

  await (isNew ? insertOperation(store, after) : updateOperation(store, after, result));

  const action = transition ?? note;
  if (isNew) await writeEvent(store, eventOf(before, "prepare", now));
  if (action) await writeEvent(store, eventOf(after, action, now, by));
  return after;
}

async function matchReview({ store, now, host: own }: Locked, operation: Operation): Promise<Operation["review"]> {
  const { id: subject, language, review } = operation;
  const question = questionOf(operation);
  if (question === review?.question) {
    if (review) await updateEvidence(store, review.id, evidenceOf(operation));
    return review;
  }
  if (review) await withdrawItem(store, review.id, now());
  if (!question) return undefined;
  const host = operation.host === own ? undefined : operation.host;
  const item = { question, subject, language, host, evidence: evidenceOf(operation), tellAt: tellAt(operation, now()) };
  return { id: await openItem(store, item, now()), question };
}

function eventOf(operation: Operation, action: EffectEvent["action"], at: number, by?: string): EffectEvent {
  const { id, state, attempts, intent, reason } = operation;
  return { at, part: "effects", run: id, class: state, action, attempt: attempts, detail: { intent, reason, by } };
}
