import type { Operation } from "../operation.ts";
import type { Verdict } from "./types.ts";

/**
 * What an operation's state means to a caller. `failure` is how the caller's own attempt ended, if it made one.
 * `elsewhere` names the holder's host, if that is another.
 */
export function verdictOf(operation: Operation, failure?: string, elsewhere?: string): Verdict {
  const { state, settledBy, receipt, reason = "it gave no result", lastLook, endedAt, holder, review } = operation;
  const who = `process ${holder?.process.pid}${elsewhere ? ` on ${elsewhere}` : ""}`;
  switch (state) {
    case "confirmed":
      return { is: "confirmed", by: settledBy ?? "result", receipt };
    case "attempted":
      return { is: "in_flight", reason: `${who} is running it` };
    case "reconciling":
      return { is: "in_flight", reason: `${reason}; ${who} is looking it up` };
    case "confirmed_absent":
      return { is: "absent", reason: `${failure}; ${reason}` };
    case "abandoned":
      return { is: "refused", cause: "abandoned", reason };
    default: {
      const stray = endedAt === undefined && "a process that it started may still be running";
      const facts = [reason, stray, lastLook && `check: ${lastLook}`];
      return { is: "unknown", reason: facts.filter(Boolean).join("; "), review: review?.id };
    }
  }
}
