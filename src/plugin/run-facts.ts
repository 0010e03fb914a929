import { maskName } from "../journal/mask-name.ts";
import type { RunFacts } from "../store/runs.ts";
import { DAY_MS, HOUR_MS } from "../system/time.ts";
import { fallbacksOf } from "./fallbacks.ts";
import type { CronPayload, HostConfig, RunContext, Runtime } from "./host.ts";

const DEFAULT_RUN_SECONDS = (2 * DAY_MS) / 1000;
const DEFAULT_JOB_SECONDS = HOUR_MS / 1000;
const UNATTENDED_TRIGGERS = ["cron", "heartbeat"];
const CHORE_TRIGGERS = ["heartbeat", "memory"];

export type JobNote = CronPayload & { name?: string };

/** Describes a run that is about to try its first model. */
export function describeRun(runtime: Runtime, run: RunContext, job: JobNote | undefined, now: number): RunFacts {
  const cfg = runtime.config.current();
  const { agentId, sessionKey } = run;
  const session = runtime.agent.session.getSessionEntry({ agentId, sessionKey });
  const primary = runtime.modelConfig.resolveDefaultModelForAgent({ cfg, agentId });
  const onPrimary = primary.provider === run.modelProviderId && primary.model === run.modelId;
  const { written, inDoubt } = fallbacksOf({ config: cfg, agentId, session, onPrimary, job });

  const fallbacks = written.map((raw) => {
    const query = { cfg, raw, agentId, defaultProvider: primary.provider };
    // A fallback need not be on the list of allowed models.
    const { ref } = runtime.modelConfig.resolveAllowedModelRef({ ...query, catalog: [] });
    return ref ? `${ref.provider}/${ref.model}` : raw;
  });
  const candidates = [...new Set([`${run.modelProviderId}/${run.modelId}`, ...fallbacks])].map(maskName);
  const jobUnknown = run.trigger === "cron" && !job;
  // A subagent's and a heartbeat's limits do not show. No deadline is the safer error: the hold only lasts longer.
  const limitHidden = jobUnknown || run.trigger === "heartbeat" || session?.spawnedBy !== undefined;
  const seconds = limitHidden ? 0 : timeoutSeconds(cfg, job);

  return {
    runId: run.runId,
    agent: agentId,
    job: run.jobId === undefined ? undefined : { id: run.jobId, name: job?.name },
    isChore: CHORE_TRIGGERS.includes(run.trigger ?? ""),
    deadlineAt: seconds > 0 ? now + seconds * 1000 : undefined,
    unattended: UNATTENDED_TRIGGERS.includes(run.trigger ?? ""),
    draftsAreFinal: streamsBlocks(cfg, run),
    candidates,
    fallbacksInDoubt: inDoubt || jobUnknown,
    providersWithSpareKey: providersWithSpareKey(runtime, agentId, candidates, now),
  };
}

/** 0 means no limit. */
function timeoutSeconds(config: HostConfig, job: CronPayload | undefined): number {
  const ofAgent = config.agents?.defaults?.timeoutSeconds ?? DEFAULT_RUN_SECONDS;
  return job ? (job.timeoutSeconds ?? Math.min(ofAgent || Infinity, DEFAULT_JOB_SECONDS)) : ofAgent;
}

function streamsBlocks(config: HostConfig, { channel, accountId }: RunContext): boolean {
  if (channel === undefined || channel === "webchat") return false;
  const shared = config.channels?.[channel];
  const account = shared?.accounts?.[accountId ?? "default"];
  const chosen = account?.streaming?.block?.enabled ?? shared?.streaming?.block?.enabled;
  if (chosen !== undefined) return chosen;
  // A preview that the user asked for outranks the default.
  const preview = account?.streaming?.mode ?? shared?.streaming?.mode ?? "off";
  return preview === "off" && config.agents?.defaults?.blockStreamingDefault === "on";
}

function providersWithSpareKey(runtime: Runtime, agentId: string, candidates: string[], now: number): string[] {
  const cfg = runtime.config.current();
  const agentDir = runtime.agent.resolveAgentDir(cfg, agentId);
  const store = runtime.modelAuth.ensureAuthProfileStore(agentDir, { readOnly: true, allowKeychainPrompt: false });
  const usable = (profile: string): boolean => {
    const { cooldownUntil = 0, disabledUntil = 0 } = store.usageStats?.[profile] ?? {};
    return Math.max(cooldownUntil, disabledUntil) <= now;
  };
  return [...new Set(candidates.map((candidate) => candidate.replace(/\/.*/, "")))].filter(
    (provider) => runtime.modelAuth.resolveAuthProfileOrder({ cfg, store, provider }).filter(usable).length > 1,
  );
}
