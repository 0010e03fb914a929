import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { pruneRuns } from "../store/runs.ts";
import type { Background } from "./background.ts";
import type { PluginApi, SentMessage } from "./host.ts";
import { keepRelay } from "./keep-relay.ts";
import { asFailedRun, explainRun, type FailedRun, tellChannel, tellTranscript } from "./tell-user.ts";

/** The gateway's start waits for ours, which keeps cron from probing a relay that is still starting. */
const LONGEST_START_MS = 4000;
const ERROR_SENT_WITHIN_MS = 30_000;
const PRUNE_EVERY_MS = 3_600_000;
/** Longer than OpenClaw lets a run last by default. */
const KEEP_RUNS_MS = 3 * 86_400_000;

/** What lasts as long as the gateway. OpenClaw starts it in one copy of the plugin only. */
export function registerService(api: PluginApi, background: Background): void {
  const { runtime } = api;
  const sent = new EventEmitter().setMaxListeners(0);
  let stop = (): void => {};

  api.on("message_sent", ({ to, success, sessionKey }, { channelId, accountId }) => {
    if (success) sent.emit(`to ${sessionKey}`, { channel: channelId, to, accountId } satisfies SentMessage);
  });

  async function tellCause(run: FailedRun): Promise<void> {
    // Following OpenClaw's own error finds the right chat, and stays silent wherever OpenClaw does.
    const signal = AbortSignal.timeout(ERROR_SENT_WITHIN_MS);
    const errorSent = once(sent, `to ${run.sessionKey}`, { signal }).catch(() => []);
    const text = await background.withStore("read why a turn failed", (store) => explainRun(store, run.runId));
    if (!text) return;
    await tellTranscript(runtime, run, text).catch((error) => background.warn("add a cause to a session", error));
    const [chat] = await errorSent;
    if (chat) await tellChannel(runtime, run, chat, text).catch((error) => background.warn("send a cause", error));
  }

  function prune(): void {
    void background.withStore("prune old runs", (store) => pruneRuns(store, Date.now() - KEEP_RUNS_MS));
  }

  api.registerService({
    id: "clawmend",
    async start() {
      const stopping = new AbortController();
      const pruning = setInterval(prune, PRUNE_EVERY_MS).unref();
      const unsubscribe = runtime.events.onAgentEvent((event) => {
        const run = asFailedRun(event);
        if (run) void tellCause(run);
      });
      stop = () => {
        stopping.abort();
        clearInterval(pruning);
        unsubscribe();
      };
      prune();
      const started = keepRelay(runtime, stopping.signal, (error) => background.warn("start its relay", error));
      await Promise.race([started, sleep(LONGEST_START_MS, undefined, { ref: false })]);
    },
    async stop() {
      stop();
      await background.close();
    },
  });
}
