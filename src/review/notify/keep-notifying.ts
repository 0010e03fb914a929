import type { Config } from "../../config/schema.ts";
import { redact } from "../../journal/redact.ts";
import type { LazyStore } from "../../store/lazy-store.ts";
import { pause } from "../../system/repeat.ts";
import type { OutageWatch } from "./outage.ts";

const ROUND_EVERY_MS = 2000;

export interface Notifying {
  home: string;
  store: LazyStore;
  config(): Config;
  warn(message: string): void;
  signal: AbortSignal;
}

const loadRounds = () => Promise.all([import("./round.ts"), import("./outage.ts")]);

/** Runs until the signal, and never rejects. Until a channel is configured it loads nothing and opens nothing. */
export async function keepNotifying(notifying: Notifying): Promise<void> {
  const { config, warn, signal } = notifying;
  const running = new Map<string, Promise<unknown>>();
  const problems = new Map<string, string | undefined>();
  let outage: OutageWatch | undefined;
  let loading: ReturnType<typeof loadRounds> | undefined;

  /** Waits for nothing, so that a channel that hangs holds up no other. A lasting problem is said once. */
  function start(what: string, work: () => Promise<string | undefined>): void {
    if (running.has(what)) return;
    const report = (problem: string | undefined): void => {
      if (problem && problem !== problems.get(what)) warn(`${what}: ${redact(problem)}`);
      problems.set(what, problem);
      running.delete(what);
    };
    running.set(
      what,
      work().then(report, (error: Error) => report(error.message)),
    );
  }

  async function startRounds(): Promise<undefined> {
    const channels = config().notifications;
    if (channels.length === 0) return;
    loading ??= loadRounds();
    const [{ takeRound }, { watchForOutage }] = await loading;
    if (signal.aborted) return;
    outage ??= watchForOutage(notifying);
    start("Watching the database", outage.look);
    for (const channel of channels) start(`Notifications to ${channel.name}`, () => takeRound(notifying, channel));
  }

  while (!signal.aborted) {
    start("Notifications", startRounds);
    await pause(ROUND_EVERY_MS, signal);
  }
  await Promise.allSettled(running.values());
  outage?.[Symbol.dispose]();
}
