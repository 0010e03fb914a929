import { shortId } from "../effects/operation.ts";
import type { RunResult } from "../effects/run/types.ts";
import { oneLine } from "../journal/one-line.ts";

/** EX_TEMPFAIL of sysexits.h. */
const TRY_LATER = 75;

const CONFIRMED_BY = { result: "", lookup: ", as its check found", owner: ", as the owner has said" };
const OUTPUT_LOSS = {
  truncated: " Its stored output is cut short.",
  pruned: " Its output has been pruned since.",
};

export function exitCodeOf(result: RunResult<unknown>): number {
  switch (result.is) {
    case "confirmed":
      return 0;
    case "not_started":
      return result.code === "ENOENT" ? 127 : 126;
    case "refused":
      return result.cause === "other_action" ? 2 : 1;
    default:
      return TRY_LATER;
  }
}

/** What happened and what to do next. Nothing for a plain success, so that cron has nothing to mail. */
export function explain(result: RunResult<unknown>): string | undefined {
  const { ran, outputLoss } = result;
  const id = shortId(result.id ?? "");
  const reason = "reason" in result ? oneLine(result.reason) : "";
  const show = `\`clawmend effects show ${id}\``;
  const resolveAs = (how: string): string => `\`clawmend effects resolve ${id} ${how}\``;
  switch (result.is) {
    case "confirmed": {
      const { by, unrecorded } = result;
      if (unrecorded) {
        return `The command succeeded, but the ledger could not be written: ${unrecorded}. Later calls will find the key unknown and run nothing. Once the ledger is mended, use ${resolveAs("confirmed")}.`;
      }
      if (ran) return by === "result" ? undefined : `The command did not end well, but took effect${CONFIRMED_BY[by]}.`;
      return `Already done${CONFIRMED_BY[by]}, so it was not run again.${outputLoss ? OUTPUT_LOSS[outputLoss] : ""}`;
    }
    case "unknown":
      return [
        `${ran ? "It" : "Nothing was run. It"} is unknown whether the ${ran ? "command" : "earlier attempt"} took effect: ${reason}.`,
        `It will not run again under this key until that is settled. See ${show}.`,
        `Call again, with --check if it has none, or find out and use ${resolveAs("confirmed")} or \`… absent\`.`,
        ...(result.review ? [`It waits as review item ${result.review}.`] : []),
      ].join("\n  ");
    case "in_flight":
      return `${ran ? "The" : "Nothing was run. The"} key is in flight: ${reason}. Call again later, or see ${show}.`;
    case "absent":
      return `The command did not take effect: ${reason}. Call again for one more try.`;
    case "not_started":
      return `Nothing was run: ${reason}. The same command may be tried again under this key.`;
    case "refused":
      return {
        other_action: `Nothing was run: this key belongs to another command, so use a new one; ${reason}`,
        abandoned: `This key is abandoned (${reason}), and runs nothing. To allow a try, use ${resolveAs("absent")}.`,
        ledger: `Nothing was run, since the ledger cannot be written: ${reason}`,
        aborted: `Nothing was run: ${reason}.`,
      }[result.cause];
  }
}
