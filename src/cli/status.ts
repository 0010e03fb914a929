import { formatDuration } from "../config/duration.ts";
import type { WatchStatus } from "../healer/watch/status.ts";
import { oneLine } from "../journal/one-line.ts";
import type { Traffic } from "../journal/statistics/traffic.ts";
import { findTarget } from "../openclaw/install.ts";
import type { RelayState } from "../openclaw/status/relay.ts";
import type { ContractStatus } from "../status/contracts.ts";
import { type EffectsStatus, type StatusReport, statusReport } from "../status/report.ts";
import { jobLines } from "./job-lines.ts";
import { print } from "./print.ts";
import { providerLines } from "./provider-lines.ts";
import { type EffectCounts, storeStatus } from "./status-store.ts";

const INSTALL_STATES = {
  missing: "not found",
  unreadable: "cannot be checked",
  not_set_up: "not set up. Run clawmend setup",
  out_of_date: "set up, but out of date",
  set_up: "set up",
};

/** As `--json` prints it. The counts are absent if the store cannot be read. */
interface Shown extends Omit<StatusReport, "problems" | "hasOwnerChat"> {
  traffic?: Traffic;
  effects: EffectsStatus & Partial<EffectCounts>;
  problems: string[];
}

export async function status(options: { profile?: string; json?: boolean }): Promise<void> {
  const target = findTarget(options.profile);
  const { traffic, counts, writeError } = await storeStatus(target.home);
  const stored = { inReview: counts?.inReview, pluginSeen: traffic?.pluginSeen, writeError };
  const { hasOwnerChat: _, effects, problems, ...report } = await statusReport(target, stored);
  const shown = { ...report, traffic, effects: { ...effects, ...counts }, problems: problems.map(({ en }) => en) };
  print(options, shown, () => reportLines(shown));
  if (report.badConfig) process.exitCode = 2;
}

function reportLines({ openclaw, relay, watch, traffic, effects, contracts, problems }: Shown): string[] {
  const { configFile, state, plugin, providers } = openclaw;
  const isRead = state !== "missing" && state !== "unreadable";
  const isRouted = providers.some((provider) => provider.protected);
  return [
    `OpenClaw  ${configFile}: ${INSTALL_STATES[state]}`,
    `Relay     ${relay.url}: ${relayLine(relay, isRouted)}`,
    ...(isRead ? [`Plugin    ${plugin.setUp ? "set up" : `off: ${plugin.reason}`}`] : []),
    `Watch     ${watchLine(watch)}`,
    `Traffic   ${traffic ? trafficLine(traffic) : "unknown"}`,
    `Effects   ${effectsLine(effects)}`,
    ...(traffic ? [`Outputs   ${outputsLine(traffic)}`] : []),
    ...(effects.inReview ? [`Review    ${effects.inReview} waiting. See clawmend review list`] : []),
    ...(contracts.length > 0 ? ["", "Contracts", ...contracts.map(contractLine)] : []),
    ...(isRead ? ["", "Providers", ...providerLines(providers)] : []),
    ...(effects.unguardedJobs?.length === 0 ? [] : ["", "Unguarded jobs", ...jobLines(effects.unguardedJobs)]),
    ...(problems.length > 0 ? ["", "Problems", ...problems.map((problem) => problem.replace(/^/gm, "  "))] : []),
  ];
}

function relayLine(relay: RelayState, isRouted: boolean): string {
  if (relay.state === "running") return `running, version ${relay.version}, pid ${relay.pid}`;
  if (relay.state === "port_taken") return "the port is taken";
  return isRouted ? "not running. The gateway starts it" : "not running";
}

function watchLine({ running, pid, service, gateway }: WatchStatus): string {
  if (!running) return service ? "not running" : "not running. Run clawmend setup, or clawmend watch";
  const how = service ? ` as ${service.name} (${service.manager})` : "";
  return `running${how}${pid ? `, pid ${pid}` : ""}. ${gateway ?? ""}`.trim();
}

function effectsLine({ reason, unknown, inFlight, lookupsRunning }: Shown["effects"]): string {
  return [
    reason ? `guard off, except in clawmend run: ${reason}` : "guard on",
    unknown === undefined ? "The ledger cannot be read" : `${unknown} unknown, ${inFlight} in flight`,
    lookupsRunning ? "Look-ups are running" : "Look-ups wait for the relay",
  ].join(". ");
}

function outputsLine({ repaired, rejected, held, extraTokens }: Traffic): string {
  const counts = `${repaired} repaired, ${rejected} rejected by a contract, ${held} held for review`;
  return `last 24 hours: ${counts}. Retries and checks cost ${extraTokens} tokens`;
}

function contractLine({ name, reason }: ContractStatus): string {
  return `  ${oneLine(name)}: ${reason ? `not in force: ${reason}` : "in force on protected providers"}`;
}

function trafficLine({ answered, saved, givenUp, lastAt }: Traffic): string {
  if (lastAt === undefined) return "none in the last 24 hours";
  const counts = `${answered} answered, ${saved} of them after a fault; ${givenUp} given up`;
  return `last 24 hours: ${counts}. The latest was ${formatDuration(Date.now() - lastAt)} ago`;
}
