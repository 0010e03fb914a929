import { loadConfig } from "../config/load.ts";
import { configSchema } from "../config/schema.ts";
import { VERSION } from "../config/version.ts";
import { type WatchStatus, watchStatus } from "../healer/watch/status.ts";
import type { Target } from "../openclaw/setup/plan.ts";
import { type InstallStatus, installStatus } from "../openclaw/status/install.ts";
import { probeRelay, type RelayState } from "../openclaw/status/relay.ts";
import { type ContractStatus, contractStatus } from "./status-contracts.ts";
import { type EffectCounts, storeStatus, type Traffic } from "./status-store.ts";
import { type UnguardedJob, unguardedJobs } from "./unguarded-jobs.ts";

/** The counts are absent if the store cannot be read. */
export interface EffectsStatus extends Partial<EffectCounts> {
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
  traffic?: Traffic;
  effects: EffectsStatus;
  contracts: ContractStatus[];
  problems: string[];
  /** Whether a config file is at fault. */
  badConfig: boolean;
}

/** Each part is read on its own, so that a broken one hides nothing else. */
export async function statusReport(target: Target): Promise<StatusReport> {
  const { problems, relayPort, routeIds, hasOwnerChat, ...openclaw } = installStatus(target);
  let badConfig = openclaw.state === "unreadable";
  let config = configSchema.parse({});
  try {
    config = loadConfig(target.home);
  } catch (error) {
    badConfig = true;
    problems.push((error as Error).message);
  }
  const relay = await probeRelay(relayPort ?? config.relay.port);
  const { traffic, counts, writeError } = await storeStatus(target.home);
  if (writeError) problems.push(`The ledger cannot be written, so guarded writes are blocked: ${writeError}`);
  if (counts?.inReview && hasOwnerChat === false) {
    problems.push(
      "Items wait for review, and no chat is told of them. Add yours to OpenClaw's commands.ownerAllowFrom as " +
        "<channel>:<id>, such as telegram:123456. Until then, see clawmend review list.",
    );
  }
  problems.push(...relayProblems(relay, routeIds));
  const isServing = relay.state === "running" && routeIds.every((id) => relay.routes.includes(id));
  if (relay.state !== "stopped" && !isServing) {
    const reason = "what listens on the relay's port is not this relay";
    openclaw.providers = openclaw.providers.map((one) =>
      one.protected ? { provider: one.provider, protected: false, misrouted: true, reason } : one,
    );
  }
  if (openclaw.plugin.setUp && traffic?.pluginSeen === false) {
    problems.push(
      "The plugin described none of the latest requests: it is not loaded, or diagnostics-otel changes their trace ids. " +
        "Faults are still retried, but budgets count per request and cron deadlines are unknown.",
    );
  }
  const reason = whyUnguarded(openclaw.plugin.setUp, config.effects.guard);
  const effects = {
    guarded: reason === undefined,
    reason,
    ...counts,
    lookupsRunning: isServing,
    writable: writeError === undefined,
    unguardedJobs: unguardedJobs(target),
  };
  const { contracts, errors } = contractStatus(target.home, openclaw.plugin.setUp && traffic?.pluginSeen !== false);
  problems.push(...errors);
  badConfig ||= errors.length > 0;
  const watch = watchStatus(target);
  problems.push(...watchProblems(watch));
  return { openclaw, relay, watch, traffic, effects, contracts, problems: [...new Set(problems)], badConfig };
}

function whyUnguarded(hasPlugin: boolean, guard: boolean): string | undefined {
  if (!guard) return "effects.guard is false";
  return hasPlugin ? undefined : "the plugin is off";
}

function watchProblems({ running, service, gaveUp, log }: WatchStatus): string[] {
  if (service && !running) return [`The service ${service.name} is not running. Run clawmend setup, and see ${log}.`];
  return gaveUp
    ? [`The watchdog has not brought the gateway back. Run clawmend heal, or see ${gaveUp.report ?? log}.`]
    : [];
}

function relayProblems(relay: RelayState, routeIds: string[]): string[] {
  if (relay.state === "stopped") return [];
  if (relay.state === "port_taken") {
    return [
      `${relay.url} does not answer as a relay. Stop what listens there, or change relay.port and run clawmend setup.`,
    ];
  }
  const unserved = routeIds.filter((id) => !relay.routes.includes(id));
  return [
    unserved.length > 0 &&
      `The running relay has no route for ${unserved.join(", ")}. It may use another CLAWMEND_HOME.`,
    relay.version !== VERSION && `The running relay is version ${relay.version}, not ${VERSION}. Restart the gateway.`,
    relay.journalError && `The relay cannot write its journal: ${relay.journalError}`,
  ].filter((problem) => typeof problem === "string");
}
