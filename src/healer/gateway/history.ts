// What OpenClaw's state database says of boots, updates and spawns. Its layout is private: any other gives no rows.
import { statSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../../openclaw/attempt.ts";
import type { Install } from "../../openclaw/install.ts";
import { openReadOnly } from "../../store/read-only.ts";

/** After so many unclean boots within the window, OpenClaw starts without its channels. */
const BREAKER = { boots: 3, windowMs: 300_000 };
const SPARED_BY_BREAKER = /maintenance_required|migration_required/;

export interface Boot {
  pid: number;
  startedAt: number;
  /** Null while it runs, and for ever if it was killed. */
  endedAt: number | null;
  outcome: string | null;
  reason: string | null;
  startupReason: string | null;
}

export interface Spawn {
  agent: string | null;
  status: string;
  error: string | null;
  endedAt: number;
}

const remembered = new Map<string, { version: string; rows: unknown[] }>();

/** The newest first. */
export function recentBoots(install: Install): Boot[] {
  return rowsOf(
    install,
    `select pid, started_at_ms startedAt, completed_at_ms endedAt, outcome, reason, startup_reason startupReason
     from gateway_boot_lifecycle order by started_at_ms desc limit 30`,
  );
}

/** From when a start would not trip the breaker. */
export function breakerClearsAt(boots: Boot[]): number {
  const counted = boots
    .filter(({ startupReason }) => !SPARED_BY_BREAKER.test(startupReason ?? ""))
    .flatMap(({ startedAt, endedAt, outcome }) =>
      endedAt === null ? startedAt : outcome === "startup_failed" ? endedAt : [],
    );
  return (counted.toSorted((a, b) => b - a)[BREAKER.boots - 1] ?? -Infinity) + BREAKER.windowMs;
}

export function runningUpdates(install: Install): { origin: string }[] {
  return rowsOf(install, "select origin_json origin from update_runs where status = 'running'");
}

/** The newest first. */
export function recentSpawns(install: Install): Spawn[] {
  return rowsOf(
    install,
    `select agent_id agent, status, error, ended_at endedAt from task_runs
     where runtime in ('subagent', 'acp') and ended_at is not null order by ended_at desc limit 30`,
  );
}

/** A database that has not changed is not opened again, since OpenClaw's maintenance needs it to itself. */
function rowsOf<Row>({ stateDir }: Install, query: string): Row[] {
  const file = join(stateDir, "state", "openclaw.sqlite");
  const [main, log] = [file, `${file}-wal`].map((part) => attempt(() => statSync(part)));
  if (!main) return [];
  const version = [file, main.ctimeMs, log?.ctimeMs, log?.size].join();
  if (remembered.get(query)?.version !== version) {
    const rows = attempt(() => {
      using database = openReadOnly(file);
      database.exec("pragma busy_timeout = 100");
      return database.prepare(query).all();
    });
    if (!rows) return [];
    remembered.set(query, { version, rows });
  }
  return remembered.get(query)?.rows as Row[];
}
