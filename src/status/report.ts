import { loadConfig } from "../config/load.ts";
import { type Config, configSchema } from "../config/schema.ts";
import { type WatchStatus, watchStatus } from "../healer/watch/status.ts";
import type { Words } from "../journal/causes.ts";
import type { Target } from "../openclaw/setup/plan.ts";
import { type InstallStatus, installStatus } from "../openclaw/status/install.ts";
import { probeRelay, type RelayState } from "../openclaw/status/relay.ts";
import { type ChannelStatus, channelStatus } from "../review/notify/status.ts";
import { type ContractStatus, contractStatus } from "./contracts.ts";
import { PROBLEMS, relayProblems, watchProblems } from "./problems.ts";
import { type UnguardedJob, unguardedJobs } from "./unguarded-jobs.ts";

export interface EffectsStatus {
  /** Whether the agent's tool calls pass the ledger. `clawmend run` always does. */
  guarded: boolean;
  /** Why not. */
  reason?: string;
  /** Whether `serve` is up to make them. */
  lookupsRunning: boolean;
  writable: boolean;
  /** Null if OpenClaw's jobs cannot be read. */
  unguardedJobs: UnguardedJob[] | null;
}

export interface StatusReport {
  openclaw: Omit<InstallStatus, "problems" | "relayPort" | "routeIds" | "hasOwnerChat">;
  relay: RelayState;
  watch: WatchStatus;
  effects: EffectsStatus;
  contracts: ContractStatus[];
  channels: ChannelStatus[];
  problems: Words[];
  /** Absent if OpenClaw's config cannot be read. */
  hasOwnerChat?: boolean;
  /** Whether a config file is at fault. */
  badConfig: boolean;
}

/** What the caller has found in the store. */
export interface StoreFacts {
  inReview?: number;
  /** Whether the plugin had described any of OpenClaw's latest requests. */
  pluginSeen?: boolean;
  writeError?: string;
}

/**
 * Each part is read on its own, so that a broken one hides nothing else. `asker` is the relay that wants to know, which
 * is the one to report unless OpenClaw is routed to a port.
 */
export async function statusReport(target: Target, stored: StoreFacts, asker?: RelayState): Promise<StatusReport> {
  const { inReview, pluginSeen, writeError } = stored;
  const { problems: ofInstall, relayPort, routeIds, hasOwnerChat, ...openclaw } = installStatus(target);
  const problems = ofInstall.map(openclaw.state === "unreadable" ? PROBLEMS.file : PROBLEMS.install);
  const { config, error: configError } = configOrDefaults(target.home);
  if (configError) problems.push(PROBLEMS.file(configError));
  const relay = asker && relayPort === undefined ? asker : await probeRelay(relayPort ?? config.relay.port);
  if (writeError) problems.push(PROBLEMS.unwritable(writeError));
  if (inReview && hasOwnerChat === false && config.notifications.length === 0) problems.push(PROBLEMS.noChat);
  const channels = await channelStatus(target.home, config).catch(() => []);
  problems.push(...channels.flatMap(({ name, error }) => (error ? PROBLEMS.channel(name, error) : [])));
  problems.push(...relayProblems(relay, routeIds));
  const isServing = relay.state === "running" && routeIds.every((id) => relay.routes.includes(id));
  if (relay.state !== "stopped" && !isServing) openclaw.providers = asMisrouted(openclaw.providers);
  if (openclaw.plugin.setUp && pluginSeen === false) problems.push(PROBLEMS.pluginUnseen);
  const reason = whyUnguarded(openclaw.plugin.setUp, config.effects.guard);
  const effects = {
    guarded: reason === undefined,
    reason,
    lookupsRunning: isServing,
    writable: writeError === undefined,
    unguardedJobs: unguardedJobs(target),
  };
  const { contracts, errors } = contractStatus(target.home, openclaw.plugin.setUp && pluginSeen !== false);
  problems.push(...errors.map(PROBLEMS.file));
  const badConfig = openclaw.state === "unreadable" || configError !== undefined || errors.length > 0;
  const watch = watchStatus(target);
  problems.push(...watchProblems(watch));
  const distinct = [...new Map(problems.map((problem) => [problem.en, problem])).values()];
  return { openclaw, relay, watch, effects, contracts, channels, problems: distinct, hasOwnerChat, badConfig };
}

function configOrDefaults(home: string): { config: Config; error?: string } {
  try {
    return { config: loadConfig(home) };
  } catch (error) {
    return { config: configSchema.parse({}), error: (error as Error).message };
  }
}

function asMisrouted(providers: InstallStatus["providers"]): InstallStatus["providers"] {
  const reason = "what listens on the relay's port is not this relay";
  return providers.map((one) =>
    one.protected ? { provider: one.provider, protected: false, misrouted: true, reason } : one,
  );
}

function whyUnguarded(hasPlugin: boolean, guard: boolean): string | undefined {
  if (!guard) return "effects.guard is false";
  return hasPlugin ? undefined : "the plugin is off";
}
