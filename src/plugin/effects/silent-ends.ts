import type { Ledger } from "../../effects/ledger.ts";
import { type Holder, type Operation, ticketOf } from "../../effects/operation.ts";
import { readOutcome } from "../../effects/outcome/outcome.ts";
import { hasSenders } from "../../effects/refresh.ts";
import { settle } from "../../effects/settle.ts";
import type { CallResult } from "../../effects/write.ts";
import type { BackgroundTask, Runtime } from "../host.ts";

// No hook fires when a backgrounded command ends, or when a run is torn down around a call.

/** The model's own poll, or a late hook, brings the whole output, and so gets the first word. */
const GRACE_MS = 3000;

export interface SilentEnds {
  runEnded(runId: string): void;
  /** Settles those of this process's open attempts whose result is not going to come by a hook. */
  check(ledger: Ledger, open: readonly Operation[]): Promise<void>;
}

export function watchSilentEnds(runtime: Runtime): SilentEnds {
  const endedRuns = new Map<string, number>();
  let ended = new Map<string, { at: number; output: string }>();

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

  return {
    runEnded: (runId) => void endedRuns.set(runId, Date.now()),
    async check(ledger, open) {
      const seen: typeof ended = new Map();
      const over = [...endedRuns].filter(([, at]) => at < Date.now() - GRACE_MS);
      const skewMs = ledger.now() - Date.now();
      for (const operation of open) {
        const { holder, unheard, signs, updatedAt, repeatBlocked } = operation;
        if (holder?.background) {
          const result = await backgroundResult(ledger, operation, holder.background, seen);
          // A model that has already tried to repeat it does not know that it worked.
          const report = result && {
            outcome: readOutcome(signs, result),
            result: { text: result.output },
            unseen: repeatBlocked,
          };
          if (report) await settle(ledger, ticketOf(operation), report);
        } else if (over.some(([runId, at]) => runId === holder?.runId && (unheard || updatedAt <= at + skewMs))) {
          await settle(ledger, ticketOf(operation), {
            outcome: { is: "unknown", reason: "the run ended with no result" },
          });
        }
      }
      ended = seen;
      for (const [runId] of over) endedRuns.delete(runId);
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
