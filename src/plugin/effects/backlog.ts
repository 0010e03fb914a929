import { promptly } from "../../store/promptly.ts";
import { LOCK_PATIENCE_MS } from "../../store/transaction.ts";

// OpenClaw waits for neither a call's result nor the scheduler's events to be recorded, and gives the events to another
// copy of the plugin. So what is still on its way to the store is kept where every copy finds it.
const SHARED = Symbol.for("clawmend.backlog");
const shared = globalThis as { [SHARED]?: Map<string, Promise<unknown>> };
shared[SHARED] ??= new Map();
const pending = shared[SHARED];

/** What this process has heard of a job, or of a session outside any job, and has not yet recorded. */
export interface Backlog {
  /** `recording` must never reject. */
  add(recording: Promise<unknown>): void;
  /** Resolves once all that it holds now is recorded. */
  cleared(): Promise<unknown>;
  /** The same, but false after as long as a write waits for the store's lock. */
  clearsSoon(): Promise<boolean>;
}

export function backlogOf(home: string, { jobId, sessionKey }: { jobId?: string; sessionKey?: string }): Backlog {
  const key = `${home}\n${jobId ?? sessionKey}`;
  const cleared = async (): Promise<unknown> => pending.get(key);
  return {
    add(recording) {
      const all: Promise<unknown> = Promise.all([pending.get(key), recording]).then(
        () => pending.get(key) === all && pending.delete(key),
      );
      pending.set(key, all);
    },
    cleared,
    clearsSoon: async () =>
      (await promptly(
        cleared().then(() => true),
        LOCK_PATIENCE_MS,
      )) ?? false,
  };
}
