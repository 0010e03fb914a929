import { relayOrigin } from "../../../config/routes.ts";
import { VERSION } from "../../../config/version.ts";
import { openLedger } from "../../../effects/ledger.ts";
import { readJournal } from "../../../journal/read.ts";
import type { RelayState } from "../../../openclaw/status/relay.ts";
import { type StatusReport, statusReport } from "../../../status/report.ts";
import { tryCommit } from "../../../status/try-commit.ts";
import { DAY_MS } from "../../../system/time.ts";
import { installServed } from "./install.ts";

const LATEST_EVENTS = 30;

export interface PageStatus extends StatusReport {
  writeError?: string;
}

/** `port` is that of the `serve` that asks. */
export async function pageStatus(home: string, port: number): Promise<PageStatus> {
  const stored = await tryStore(home).catch(({ message }: Error) => ({ writeError: message }));
  const health = { status: "ok", version: VERSION, pid: process.ppid, store: { state: "unknown" } } as const;
  const asker: RelayState = { ...health, url: relayOrigin(port), state: "running", routes: [] };
  const report = await statusReport({ home, install: installServed(home), env: process.env }, stored, asker);
  return { ...report, ...stored };
}

async function tryStore(home: string): Promise<{ pluginSeen?: boolean }> {
  await using ledger = await openLedger(home);
  await tryCommit(ledger);
  const events = await readJournal(ledger.store, { part: "relay", limit: LATEST_EVENTS });
  const latest = events.flatMap(({ at, detail }) => (at > ledger.now() - DAY_MS ? (detail?.runKnown ?? []) : []));
  return { pluginSeen: latest.length > 0 ? latest.includes(true) : undefined };
}
