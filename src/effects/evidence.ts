import type { Evidence } from "../review/item.ts";
import type { Operation } from "./operation.ts";

/** What a person needs in order to go and look. */
export function evidenceOf(operation: Operation): Evidence {
  const {
    task,
    intent,
    target,
    summary: call,
    resembles,
    attemptedAt,
    reason,
    lastLook,
    sentKey,
    callerKey,
  } = operation;
  const sentAt = attemptedAt === undefined ? undefined : new Date(attemptedAt).toISOString();
  return {
    task,
    effect: `${intent} ${target}`.trim(),
    call,
    resembles,
    sentAt,
    key: callerKey ?? sentKey,
    reason,
    lastLook,
  };
}
