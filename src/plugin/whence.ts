import { existsSync } from "node:fs";
import { join } from "node:path";
import { loadHostKey } from "../config/host-key.ts";
import { saveWhence, type Whence } from "../output/held/way-back.ts";
import type { Store } from "../store/store.ts";
import { routeTo } from "./chat-to-tell.ts";
import { runningJob } from "./effects/running-job.ts";
import type { KeptJob } from "./effects/scheduler.ts";
import type { RunContext, Runtime } from "./host.ts";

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
  const run = await runningJob(store, home, jobId);
  if (!run?.job) return undefined;
  const { stateDir, job }: KeptJob = JSON.parse(loadHostKey(home).unseal(run.job));
  return { is: "job", stateDir, occurrence: run.occurrence, job: run.job, delivers: job.delivery?.mode !== "none" };
}
