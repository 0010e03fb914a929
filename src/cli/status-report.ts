import { existsSync } from "node:fs";
import { loadConfig } from "../config/load.ts";
import { DEFAULT_PORT } from "../config/schema.ts";
import { VERSION } from "../config/version.ts";
import type { JournalEvent } from "../journal/event.ts";
import { readJournal } from "../journal/read.ts";
import type { Target } from "../openclaw/setup/plan.ts";
import { type InstallStatus, installStatus } from "../openclaw/status/install.ts";
import { probeRelay, type RelayState } from "../openclaw/status/relay.ts";
import { openStore, storePath } from "../store/store.ts";

/** The last 24 hours, for every install that shares the relay. Drills are left out. */
export interface Traffic {
  answered: number;
  /** Answered after a failed attempt. */
  saved: number;
  givenUp: number;
  lastAt?: number;
  /** Whether the plugin had described any of OpenClaw's latest requests. Absent if there are none. */
  pluginSeen?: boolean;
}

export interface StatusReport {
  openclaw: Omit<InstallStatus, "problems" | "relayPort" | "routeIds">;
  relay: RelayState;
  traffic?: Traffic;
  problems: string[];
  /** Whether a config file is at fault. */
  badConfig: boolean;
}

const DAY_MS = 86_400_000;
const MOST_EVENTS = 200_000;
const LATEST_REQUESTS = 10;

/** Each part is read on its own, so that a broken one hides nothing else. */
export async function statusReport(target: Target): Promise<StatusReport> {
  const { problems, relayPort, routeIds, ...openclaw } = installStatus(target);
  let badConfig = openclaw.state === "unreadable";
  let port = DEFAULT_PORT;
  try {
    port = loadConfig(target.home).relay.port;
  } catch (error) {
    badConfig = true;
    problems.push((error as Error).message);
  }
  const relay = await probeRelay(relayPort ?? port);
  const traffic = await readTraffic(target.home).catch((error: Error) => void problems.push(error.message));
  problems.push(...relayProblems(relay, routeIds));
  if (
    relay.state === "port_taken" ||
    (relay.state === "running" && routeIds.some((id) => !relay.routes.includes(id)))
  ) {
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
  return { openclaw, relay, traffic, problems: [...new Set(problems)], badConfig };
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

async function readTraffic(home: string): Promise<Traffic> {
  if (!existsSync(storePath(home))) return summarize([]);
  await using store = await openStore(home);
  return summarize(await readJournal(store, { part: "relay", since: Date.now() - DAY_MS, limit: MOST_EVENTS }));
}

function summarize(events: JournalEvent[]): Traffic {
  const answers = events.filter(({ action }) => action === "answer");
  const latest = events.flatMap(({ detail }) => detail?.runKnown ?? []).slice(-LATEST_REQUESTS);
  return {
    answered: answers.length,
    saved: answers.filter(({ attempt }) => attempt > 1).length,
    givenUp: events.filter(({ action }) => action === "give_up").length,
    lastAt: events.at(-1)?.at,
    pluginSeen: latest.length > 0 ? latest.includes(true) : undefined,
  };
}
