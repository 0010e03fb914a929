import { EventEmitter, on } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { leaveSignOfLife } from "../openclaw/status/sign-of-life.ts";
import { doubtedMs } from "../store/doubted-time.ts";
import { pruneRuns } from "../store/runs.ts";
import { nowOf } from "../store/vantage.ts";
import { DAY_MS, HOUR_MS } from "../system/time.ts";
import type { Background } from "./background.ts";
import type { Upkeep } from "./effects/upkeep.ts";
import type { PluginApi, SentMessage } from "./host.ts";
import { keepRelay } from "./keep-relay.ts";
import { asFailedRun, type FailedRun, noticeOf, tellChannel, tellTranscript } from "./tell-user.ts";
import type { TellWatch } from "./tell-watch.ts";

/**
 * The gateway's start waits for ours, which keeps cron from probing a relay that is still starting. A reload is refused
 * if ours takes 5 s, so this counts from its first line.
 */
const LONGEST_START_MS = 4000;
const ERROR_SENT_WITHIN_MS = 10_000;
const PRUNE_EVERY_MS = HOUR_MS;
/** Longer than OpenClaw lets a run last by default. */
const KEEP_RUNS_MS = 3 * DAY_MS;

/** What lasts as long as the gateway. OpenClaw starts it in one copy of the plugin only. */
export function registerService(
  api: PluginApi,
  home: string,
  background: Background,
  upkeep: Upkeep,
  tellWatch: TellWatch,
): void {
  const { runtime } = api;
  const messages = new EventEmitter().setMaxListeners(0);
  let stop = (): void => {};

  api.on("message_sent", ({ to, success, sessionKey }, { channelId, accountId }) => {
    if (success) messages.emit("sent", { channel: channelId, to, accountId, sessionKey } satisfies SentMessage);
  });

  async function tellCause(run: FailedRun): Promise<void> {
    // Listens before the first wait, since OpenClaw's own error goes out within moments.
    const sent = on(messages, "sent", { signal: AbortSignal.timeout(ERROR_SENT_WITHIN_MS) });
    const notice = await background.withStore("read why a turn failed", (store) => noticeOf(store, run.runId));
    if (!notice) return;
    api.logger.warn(notice.text.replaceAll("\n", " "));
    await tellTranscript(runtime, run, notice.text).catch((error) =>
      background.warn("add a cause to a session", error),
    );
    await tellChannel(runtime, run, notice, sent).catch((error) => background.warn("send a cause to a chat", error));
  }

  /** Without its note, the retry of a job would get a new scope and make its writes again. */
  function prune(): void {
    void background.withStore("prune old runs", (store) =>
      pruneRuns(store, nowOf(store) - KEEP_RUNS_MS - doubtedMs(home)),
    );
  }

  api.registerService({
    id: "clawmend",
    async start() {
      const tooLong = sleep(LONGEST_START_MS, undefined, { ref: false });
      const stopping = new AbortController();
      const pruning = setInterval(prune, PRUNE_EVERY_MS).unref();
      const unsubscribe = runtime.events.onAgentEvent((event) => {
        const run = asFailedRun(event);
        if (run) {
          void tellCause(run);
          tellWatch("turn_failed", event.data.error);
        }
        upkeep.onAgentEvent(event);
      });
      stop = () => {
        stopping.abort();
        clearInterval(pruning);
        unsubscribe();
      };
      leaveSignOfLife(home, stopping.signal);
      prune();
      void upkeep.run(stopping.signal);
      const started = keepRelay(runtime, stopping.signal, (error) => background.warn("start its relay", error));
      await Promise.race([started, tooLong]);
    },
    async stop() {
      stop();
      await background.close();
    },
  });
}
