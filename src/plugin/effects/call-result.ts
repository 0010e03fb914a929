import type { CallResult } from "../../effects/write.ts";
import { asObject, asString, isObject, textOf } from "../../protocols/json.ts";
import type { ToolResultEvent } from "../host.ts";

export type CallEnd =
  | { is: "never_ran"; reason: string }
  | { is: "backgrounded"; handle: string; pid: number | undefined }
  | { is: "ended"; result: CallResult; exitCodeLost?: boolean };

/** A result whose command waits for an approval has no second event, so it stays unknown. */
const NOT_STARTED = ["blocked", "approval-unavailable"];
/** Anchored, since a command may print the same words. */
const EXEC_REFUSED =
  /^(?:exec denied\b|exec host\b|SYSTEM_RUN_DENIED\b|Security Violation\b|exec parameter\b|exec preflight\b|OpenClaw (?:(?:exec policy |user )?denied|approval was not)\b)/i;

/** Reads the shapes in which OpenClaw reports a tool call's end. */
export function endOf(event: ToolResultEvent): CallEnd {
  const { toolName, result, error } = event;
  const details = asObject(asObject(result).details);
  const status = asString(details.status);
  const output =
    asString(details.aggregated) ||
    textOf(isObject(result) ? result.content : result) ||
    asString(details.error) ||
    error ||
    "";
  if (NOT_STARTED.includes(status)) return { is: "never_ran", reason: "OpenClaw did not let the call run" };
  if (error === "Aborted") return { is: "ended", result: { ending: "cut", output } };
  if (toolName !== "exec" && toolName !== "process") {
    const failed = error !== undefined || status === "error";
    return { is: "ended", result: { ending: failed ? "failed" : "succeeded", output, details } };
  }

  if (status === "running") {
    const pid = typeof details.pid === "number" ? details.pid : undefined;
    return { is: "backgrounded", handle: asString(details.sessionId), pid };
  }
  const printed = asString(details.aggregated ?? details.output ?? output);
  const { exitCode, exitSignal, exitReason, timedOut } = details;
  if (typeof exitCode === "number" && !timedOut && !exitSignal) {
    return { is: "ended", result: { ending: exitCode === 0 ? "succeeded" : "failed", exitCode, output: printed } };
  }
  const wasRefused =
    EXEC_REFUSED.test(asString(details.error) || output) || output.includes("command was not executed");
  if (wasRefused && exitReason === undefined && !timedOut) {
    return { is: "never_ran", reason: "OpenClaw did not start the command" };
  }
  return isObject(result) ? { is: "ended", result: { ending: "cut", output: printed } } : nativeEnd(event, output);
}

/** Claude's CLI reports a failure as an error that begins with the exit code. Codex reports none, and no duration. */
function nativeEnd({ params, error, durationMs }: ToolResultEvent, output: string): CallEnd {
  const exitCode = error && /^Exit code (\d+)/.exec(output)?.[1];
  if (exitCode) return { is: "ended", result: { ending: "failed", exitCode: Number(exitCode), output } };
  if (error || params.run_in_background) return { is: "ended", result: { ending: "cut", output } };
  return { is: "ended", result: { ending: "succeeded", output }, exitCodeLost: durationMs === undefined };
}
