import { type Operation, shortId } from "./operation.ts";
import type { State } from "./states.ts";

/** What `--json` promises of an operation. Every field is always there. Times are milliseconds since the epoch. */
export interface OperationView {
  id: string;
  shortId: string;
  /** The caller's key, or else the id. */
  key: string;
  state: State;
  scope: string;
  task: string;
  intent: string;
  target: string;
  call: string;
  payloadHash: string;
  attempts: number;
  createdAt: number;
  attemptedAt: number | null;
  updatedAt: number;
  reason: string | null;
  receipt: string | null;
  settledBy: NonNullable<Operation["settledBy"]> | null;
  /** The idempotency key that the request carried. */
  sentKey: string | null;
  /** The kind of its look-up. */
  lookup: string | null;
  /** What the latest look-up that settled nothing said. */
  lastLook: string | null;
  reviewItem: number | null;
}

export function viewOf(operation: Operation): OperationView {
  const { id, state, scope, task, intent, target, payloadHash, attempts, createdAt, updatedAt } = operation;
  return {
    id,
    shortId: shortId(id),
    key: operation.callerKey ?? id,
    state,
    scope,
    task,
    intent,
    target,
    call: operation.summary,
    payloadHash,
    attempts,
    createdAt,
    attemptedAt: operation.attemptedAt ?? null,
    updatedAt,
    reason: operation.reason ?? null,
    receipt: operation.receipt ?? null,
    settledBy: operation.settledBy ?? null,
    sentKey: operation.sentKey ?? null,
    lookup: operation.lookup?.kind ?? null,
    lastLook: operation.lastLook ?? null,
    reviewItem: operation.review?.id ?? null,
  };
}
