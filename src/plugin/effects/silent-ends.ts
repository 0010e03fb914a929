import type { Ledger } from "../../effects/ledger.ts";
import { type Holder, type Operation, ticketOf } from "../../effects/operation.ts";
import { readOutcome } from "../../effects/outcome/outcome.ts";
import { hasSenders } from "../../effects/refresh.ts";
import { settle } from "../../effects/settle.ts";
import type { CallResult } from "../../effects/write.ts";
import { HOUR_MS } from "../../system/time.ts";
import type { BackgroundTask, Runtime } from "../host.ts";

// No hook fires when a backgrounded command ends, or when a run is torn down around a call.

/** The model's own poll, or a late hook, brings the whole output, and so gets the first word. */
const GRACE_MS = 3000;
/** Longer than a call stays in the foreground. A reloaded plugin knows nothing of the calls of the one before it. */
const LONGEST_CALL_MS = 2 * HOUR_MS;
/** A call is timed by counting the checks, which neither a sleeping laptop nor a clock that is set can hurry. */
export const CHECK_EVERY_MS = 1000;

export interface SilentEnds {
  runEnded(runId: string): void;
  /** Settles those of this process's open attempts whose result is not going to come by a hook. */
  check(ledger: Ledger, open: readonly Operation[]): Promise<void>;
}

export function watchSilentEnds(runtime: Runtime): SilentEnds {
  const endedRuns = new Map<string, number>();
  let ended = new Map<string, { at: number; output: string }>();
  let watchedMs = new Map<string, number>();

  async function backgroundResult(
    ledger: Ledger,
    operation: Operation,
    background: NonNullable<Holder["background"]>,
    seen: typeof ended,
  ): Promise<CallResult | undefined> {
    const { sessionKey, handle } = background;
    const tasks = await runtime.tasks.async.runs.bindSession({ sessionKey }).list();
    const task = tasks.findLast(({ sourceId }) => sourceId === handle);
    if (task ? task.status === "running" : hasSenders(ledger, operation)) return undefined;
    const before = ended.get(operation.id);
    const end = { at: before?.at ?? ledger.now(), output: before?.output || (await noticeOf(sessionKey, handle)) };
    seen.set(operation.id, end);
    return ledger.now() - end.at < GRACE_MS ? undefined : resultOf(task, end.output);
  }

  async function checkBackground(ledger: Ledger, open: readonly Operation[]): Promise<void> {
    const seen: typeof ended = new Map();
    for (const operation of open) {
      const { holder, signs, repeatBlocked } = operation;
      const result = holder?.background && (await backgroundResult(ledger, operation, holder.background, seen));
      if (!result) continue;
      // A model that has already tried to repeat it does not know that it worked.
      const report = { outcome: readOutcome(signs, result), result: { text: result.output }, unseen: repeatBlocked };
      await settle(ledger, ticketOf(operation), report);
    }
    ended = seen;
  }

  async function checkForeground(ledger: Ledger, open: readonly Operation[]): Promise<void> {
    const over = [...endedRuns].filter(([, at]) => at < Date.now() - GRACE_MS);
    const skewMs = ledger.now() - Date.now();
    const stillWatchedMs: typeof watchedMs = new Map();
    for (const operation of open.filter(({ holder }) => !holder?.background)) {
      const { id, turn, holder, unheard, updatedAt } = operation;
      const isRunOver = over.some(([runId, at]) => runId === holder?.runId && (unheard || updatedAt <= at + skewMs));
      const call = `${id} ${turn}`;
      const soFarMs = watchedMs.get(call) ?? 0;
      stillWatchedMs.set(call, soFarMs + CHECK_EVERY_MS);
      if (!isRunOver && soFarMs < LONGEST_CALL_MS) continue;
      const reason = isRunOver ? "the run ended with no result" : "the call never gave a result";
      await settle(ledger, ticketOf(operation), { outcome: { is: "unknown", reason } });
    }
    watchedMs = stillWatchedMs;
    for (const [runId] of over) endedRuns.delete(runId);
  }

  return {
    runEnded: (runId) => void endedRuns.set(runId, Date.now()),
    async check(ledger, open) {
      await checkForeground(ledger, open);
      await checkBackground(ledger, open);
    },
  };
}

/** The notice that wakes the agent has the end of the output. A cron run gets none, and a chat soon takes it. */
async function noticeOf(sessionKey: string, handle: string): Promise<string> {
  const { peekSystemEventEntries } = await import("openclaw/plugin-sdk/system-event-runtime");
  const text = peekSystemEventEntries(sessionKey).find(({ contextKey }) => contextKey === `exec:${handle}`)?.text ?? "";
  return text.split(" :: ").slice(1).join(" :: ");
}

function resultOf(task: BackgroundTask | undefined, output: string): CallResult {
  if (task?.status === "succeeded") return { ending: "succeeded", exitCode: 0, output };
  const exitCode = /exit code (\d+)/.exec(task?.error ?? "")?.[1];
  return exitCode ? { ending: "failed", exitCode: Number(exitCode), output } : { ending: "cut", output };
}
