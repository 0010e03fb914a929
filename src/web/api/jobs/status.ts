import { relayOrigin } from "../../../config/routes.ts";
import { VERSION } from "../../../config/version.ts";
import { openLedger } from "../../../effects/ledger.ts";
import { isPluginSeen } from "../../../journal/statistics/traffic.ts";
import type { RelayState } from "../../../openclaw/status/relay.ts";
import { type StatusReport, statusReport } from "../../../status/report.ts";
import { tryCommit } from "../../../status/try-commit.ts";
import { installServed } from "./install.ts";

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
  return { pluginSeen: await isPluginSeen(ledger.store) };
}
