import { setTimeout as sleep } from "node:timers/promises";

/** Ends early at the signal. It never rejects, and keeps no process alive. */
export function pause(ms: number, signal: AbortSignal): Promise<void> {
  return sleep(ms, undefined, { signal, ref: false }).catch(() => {});
}

export interface Repetition {
  /** From the end of one round to the start of the next. */
  everyMs: number;
  signal: AbortSignal;
  /** Not called after the signal, when a round may fail only because its store has closed. */
  warn(error: Error): void;
}

/** Does a chore now and again until the signal, whatever fails. Never rejects. */
export async function repeat(chore: () => Promise<unknown>, { everyMs, signal, warn }: Repetition): Promise<void> {
  for (; !signal.aborted; await pause(everyMs, signal)) {
    try {
      await chore();
    } catch (error) {
      if (!signal.aborted) warn(error as Error);
    }
  }
}

/** For a chore that keeps failing: tells of a problem once, and again only after another. */
export function warnOnce(warn: (error: Error) => void): (error: Error) => void {
  let lastProblem: string | undefined;
  return (error) => {
    if (error.message !== lastProblem) warn(error);
    lastProblem = error.message;
  };
}
