import { LRUCache } from "lru-cache";
import type { Ledger } from "../../effects/ledger.ts";
import { readOutcome } from "../../effects/outcome/outcome.ts";
import { follow, settle } from "../../effects/settle.ts";
import { asObject, asString } from "../../protocols/json.ts";
import { identify } from "../../system/processes.ts";
import type { ToolResultEvent } from "../host.ts";
import type { AgentRun } from "./agent-runs.ts";
import { backlogOf } from "./backlog.ts";
import { type CallEnd, endOf } from "./call-result.ts";
import type { Guard } from "./guard.ts";
import { openCallOf, type Sent, takeCall } from "./open-calls.ts";
import { persist } from "./persist.ts";

const MOST_BACKGROUNDED = 1000;
const NO_EXIT_CODE = { successShows: false, exitCodeShows: false };

/** Records how each call ended. OpenClaw does not wait for it; the next write does, and the end of its job. */
export function createAfterCall(guard: Guard): (run: AgentRun, event: ToolResultEvent) => void {
  const backgrounded = new LRUCache<string, Sent[]>({ max: MOST_BACKGROUNDED });

  async function record(ledger: Ledger, sessionKey: string, sent: Sent[], end: CallEnd, keyLost: boolean) {
    for (const { ticket, signs } of sent) {
      if (end.is === "backgrounded") {
        const senders = { process: end.pid === undefined ? undefined : identify(end.pid) };
        await follow(ledger, ticket, { background: { sessionKey, handle: end.handle }, senders, keyLost });
      } else if (end.is === "never_ran") {
        await settle(ledger, ticket, { outcome: { is: "absent", reason: end.reason } });
      } else {
        const result = { text: end.result.output };
        const outcome = readOutcome(end.exitCodeLost ? { ...signs, ...NO_EXIT_CODE } : signs, end.result);
        await settle(ledger, ticket, { outcome, result, keyLost });
      }
    }
  }

  /** A result is all that stands between a write and the review queue. Only the first try is waited for. */
  function keepTrying(work: (ledger: Ledger) => Promise<void>): Promise<void> {
    return new Promise((tried) => {
      const warn = (error: unknown): void => tried(guard.warn("record how a write ended", error));
      void persist(async () => work(await guard.ledger.get()), warn).then(tried);
    });
  }

  /** A backgrounded command's result, if the model has asked for it. */
  function polled({ toolName, result }: ToolResultEvent): Sent[] | undefined {
    const { sessionId, exitReason } = asObject(asObject(result).details);
    return toolName === "process" && exitReason !== undefined ? backgrounded.get(asString(sessionId)) : undefined;
  }

  return (run, event) => {
    const blocked = asObject(asObject(event.result).details).status === "blocked";
    const call = takeCall(run.calls, { ...openCallOf(event), blocked });
    const waiting = call?.sent ?? polled(event);
    if (!waiting) return;
    const end = endOf(event);
    // Another plugin's change to a call replaces ours.
    const keyLost = call?.rewritten === true && call.params.command !== event.params.command;
    const recorded = Promise.resolve(waiting).then((sent) => {
      if (sent.length === 0) return;
      if (end.is === "backgrounded") backgrounded.set(end.handle, sent);
      const tried = keepTrying((ledger) => record(ledger, run.sessionKey, sent, end, keyLost));
      backlogOf(guard.home, run).add(tried);
      return tried;
    });
    run.recording = Promise.all([run.recording, recorded]);
  };
}
