import { existsSync } from "node:fs";
import { attempt } from "../../openclaw/attempt.ts";
import { isKnownGood, saveGoodConfig } from "../config/snapshots.ts";
import { languageFor } from "../escalation/language.ts";
import { writeReport } from "../escalation/report.ts";
import { faultsAmong } from "../finding.ts";
import { hasCommand, isUpdating } from "../gateway/updating.ts";
import type { Ward } from "../patient.ts";
import { openDesk } from "../repairs/desk.ts";
import { tryLockRepairs } from "../repairs/lock.ts";
import { mend } from "../repairs/mend.ts";
import { newId } from "../repairs/records.ts";
import { type HealResult, keptAmong } from "../result.ts";
import { alertOf } from "./alert.ts";
import type { Outcome } from "./job.ts";

/** These write the config in steps. Linux keeps 15 characters of a title. */
const WIZARD = /^openclaw-(onboar|config|setup|reset)/;
const SKIPPED: Outcome = { status: "skipped", repairs: [], faults: [] };

/**
 * Repairs what in the config would stop a start that someone else makes. It waits for nothing and asks nothing: if that
 * start fails, the watchdog heals and escalates.
 */
export async function prepareStart(ward: Ward, signal?: AbortSignal): Promise<Outcome> {
  // The owner of a stopped gateway may be removing or moving the install.
  if (!ward.settings.auto_heal || !existsSync(ward.install.configFile) || isKnownGood(ward)) return SKIPPED;
  // A heal that holds the lock may be waiting for this very start.
  using lock = tryLockRepairs(ward.home);
  if (!lock || (await isUpdating(ward)) || (await hasCommand(ward, WIZARD, Infinity))) return SKIPPED;

  const [id, at, language] = [newId(), Date.now(), languageFor(ward)];
  const options = { trigger: "watch", restart: false, network: false, onlyBlockers: true, signal } as const;
  await using desk = openDesk(ward);
  const { records, findings: remaining, last } = await mend({ id, ward, options, cases: [], language, desk });
  await desk.journal(records);
  if (faultsAmong(remaining).length === 0) await saveGoodConfig(last.patient).catch(() => {});
  const repairs = keptAmong(records).map(({ fix }) => fix.summary.en);
  if (repairs.length === 0) return SKIPPED;

  const [elapsedMs, status] = [Date.now() - at, "repaired"] as const;
  const result: HealResult = { id, at, elapsedMs, trigger: "watch", repairs: records, remaining, offers: [], status };
  const report = attempt(() => writeReport(last.patient, result, language));
  return { status, repairs, faults: [], report, alert: alertOf(ward, { ...result, report }) };
}
