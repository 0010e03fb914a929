import type { CronPayload, HostConfig, ModelSetting, SessionEntry } from "./host.ts";

export interface Selection {
  config: HostConfig;
  agentId: string;
  session: SessionEntry | undefined;
  /** The run began on the agent's own primary model. */
  onPrimary: boolean;
  /** Of a cron run. */
  job: CronPayload | undefined;
}

export interface Fallbacks {
  /** As the user wrote them, aliases included. */
  written: string[];
  inDoubt: boolean;
}

const NONE: Fallbacks = { written: [], inDoubt: false };

/** The models that OpenClaw tries after a run's first. No hook says so; these are the rules of its failover manual. */
export function fallbacksOf(selection: Selection): Fallbacks {
  const { config, agentId, session, onPrimary, job } = selection;
  if (job) return { written: fallbacksOfJob(selection, job), inDoubt: false };

  const defaults = config.agents?.defaults;
  const agent = config.agents?.entries?.[agentId];
  const pinned = session?.modelOverride !== undefined && session.modelOverrideSource !== "auto";
  if (pinned || session?.modelSelectionLocked) return NONE;

  const ofAgent = ownFallbacks(agent?.model) ?? ownFallbacks(defaults?.model) ?? [];
  if (session?.spawnedBy) {
    const ofSubagent = ownFallbacks(agent?.subagents?.model) ?? ownFallbacks(defaults?.subagents?.model);
    return { written: ofSubagent ?? ofAgent, inDoubt: ofSubagent !== undefined || !onPrimary };
  }
  // Something that no hook shows chose the model. A channel's own model keeps the fallbacks; `--model` does not.
  return { written: ofAgent, inDoubt: !onPrimary && session?.modelOverrideSource !== "auto" };
}

function fallbacksOfJob({ config, agentId }: Selection, job: CronPayload): string[] {
  if (job.fallbacks) return job.fallbacks;
  const defaults = config.agents?.defaults;
  const agent = config.agents?.entries?.[agentId];
  const shared = ownFallbacks(defaults?.model) ?? [];
  const ofAgent = ownFallbacks(agent?.model) ?? shared;
  if (job.model) return ofAgent;

  // A job without a model runs as a subagent would, where subagents have a model of their own.
  const subagentModel = [agent?.subagents?.model, defaults?.subagents?.model].find(primaryOf);
  if (subagentModel) return ownFallbacks(agent?.subagents?.model) ?? ownFallbacks(subagentModel) ?? ofAgent;
  return agent?.model === primaryOf(defaults?.model) ? shared : ofAgent;
}

/** A setting that names a model and no fallbacks is strict; one that names neither inherits. */
function ownFallbacks(setting: ModelSetting | undefined): string[] | undefined {
  if (typeof setting === "object" && setting.fallbacks) return setting.fallbacks;
  return primaryOf(setting) ? [] : undefined;
}

function primaryOf(setting: ModelSetting | undefined): string | undefined {
  return typeof setting === "string" ? setting : setting?.primary;
}
