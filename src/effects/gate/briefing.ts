import { oneLine } from "../../journal/one-line.ts";
import type { Operation } from "../operation.ts";
import { SIGNATURE } from "./messages.ts";

const MOST_LISTED = 40;
const LONGEST_CALL = 1500;

const KINDS = {
  done: "DONE. Do not make these again. If you have a different write for the same target, first repeat the call exactly as shown: that only returns its stored result, and shows that the other is new.",
  running: "STILL RUNNING. Do not start these again.",
  unknown: "UNKNOWN. These may have taken effect. Do not make them again, in any wording; report them as unconfirmed.",
  held: "HELD, or turned down by the owner. Leave these.",
  approved: "APPROVED by the owner. Make each once, exactly as shown; a secret shows as [redacted].",
  absent: "NOT DONE. These did not take effect, and may be made once more.",
};

/** What a run that remembers nothing has to know of the earlier tries at its work. */
export function briefingOf(operations: readonly Operation[]): string | undefined {
  const told = operations.filter(({ superseded }) => !superseded);
  if (told.length === 0) return undefined;
  const byKind = Map.groupBy(told, kindOf);
  const sections = Object.entries(KINDS).flatMap(([kind, heading]) => {
    const listed = byKind.get(kind as keyof typeof KINDS) ?? [];
    const more = listed.length > MOST_LISTED ? [`- and ${listed.length - MOST_LISTED} before these`] : [];
    return listed.length > 0 ? [heading, ...listed.slice(-MOST_LISTED).map(lineOf), ...more] : [];
  });
  return [`${SIGNATURE} An earlier run has worked on this task. Its outside actions so far:`, ...sections].join("\n");
}

function kindOf({ state, approved }: Operation): keyof typeof KINDS {
  if (state === "confirmed") return "done";
  if (state === "attempted") return "running";
  if (state === "confirmed_absent") return approved ? "approved" : "absent";
  return state === "prepared" || state === "abandoned" ? "held" : "unknown";
}

/** As a JSON string, so that a call's text stays one quoted line. */
function lineOf({ summary, receipt, approved, onlyPossible, state }: Operation): string {
  const call =
    approved || summary.length <= LONGEST_CALL ? summary : `${summary.slice(0, LONGEST_CALL).toWellFormed()}…`;
  const notes = [
    receipt && `receipt: ${oneLine(receipt)}`,
    onlyPossible && state === "confirmed" && "a script; repeat it to see its output",
  ].filter(Boolean);
  return `- ${JSON.stringify(call)}${notes.length > 0 ? ` (${notes.join("; ")})` : ""}`;
}
