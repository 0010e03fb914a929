import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { loadHostKey } from "../config/host-key.ts";
import { readJobRun } from "../effects/occurrence.ts";
import { saveWhence, type Whence } from "../output/held/way-back.ts";
import type { Store } from "../store/store.ts";
import { routeTo } from "./chat-to-tell.ts";
import type { KeptJob } from "./effects/scheduler.ts";
import type { RunContext, Runtime } from "./host.ts";

/** The scheduler's event is not awaited. */
const JOB_NOTE_WAIT_MS = 2000;

/** Notes where a run came from, for the relay to keep with an output that it holds. */
export async function noteWhence(store: Store, runtime: Runtime, home: string, run: RunContext): Promise<void> {
  if (!existsSync(join(home, "contracts"))) return;
  const whence = run.jobId === undefined ? chatOf(runtime, run) : await jobOf(store, home, run.jobId);
  if (whence) await saveWhence(store, run.runId, whence);
}

function chatOf(runtime: Runtime, run: RunContext): Whence | undefined {
  const { trigger, agentId, sessionKey, channel, chatId, inputProvenance } = run;
  // A subagent's answer, and one to another session's message, are for an agent and not for the chat.
  if (trigger !== "user" || sessionKey.includes(":subagent:") || inputProvenance?.kind === "inter_session") {
    return undefined;
  }
  const isOnChannel = channel !== undefined && channel !== "webchat";
  if (isOnChannel && !chatId) return undefined;
  const origin = isOnChannel && chatId ? { channel, chatId } : undefined;
  const route = origin && routeTo(origin, runtime.agent.session.getSessionEntry({ agentId, sessionKey }));
  return { is: "chat", stateDir: runtime.state.resolveStateDir(), agentId, sessionKey, origin, route };
}

async function jobOf(store: Store, home: string, jobId: string): Promise<Whence | undefined> {
  for (const deadline = performance.now() + JOB_NOTE_WAIT_MS; performance.now() < deadline; await sleep(25)) {
    const run = await readJobRun(store, jobId);
    if (!run?.running || !run.job) continue;
    const { stateDir, job }: KeptJob = JSON.parse(loadHostKey(home).unseal(run.job));
    return { is: "job", stateDir, occurrence: run.occurrence, job: run.job, delivers: job.delivery?.mode !== "none" };
  }
  return undefined;
}
