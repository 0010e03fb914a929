import { attempt } from "../../openclaw/attempt.ts";
import { saveGoodConfig } from "../config/snapshots.ts";
import { escalate } from "../escalate.ts";
import { languageFor } from "../escalation/language.ts";
import { writeReport } from "../escalation/report.ts";
import { type Finding, faultsAmong, nameOf } from "../finding.ts";
import { type HealOptions, heal } from "../heal.ts";
import { examine, type Ward } from "../patient.ts";
import { ALL_PROBES, findingsOf, LOCAL_PROBES, survey } from "../probes.ts";
import { openDesk } from "../repairs/desk.ts";
import { newId } from "../repairs/records.ts";
import { type HealResult, keptAmong, type UnderWay } from "../result.ts";
import { alertOf } from "./alert.ts";
import type { Outcome, Tell, Treatment } from "./job.ts";
import { prepareStart } from "./prepare.ts";
import { isWorthHealing, mayRestart } from "./worth-healing.ts";

const BUDGET_MS = 30_000;

const CRASH_LOOP: Finding = {
  case: "gateway-down",
  category: "gateway",
  subject: "crash loop",
  detail: {
    en: "The gateway keeps crashing or freezing soon after it starts, so the watchdog has stopped restarting it.",
    zh: "网关启动后反复崩溃或卡死，看门狗已停止自动重启。",
  },
  advice: {
    en: "Look for the cause in its log, and check the free memory. Then run `clawmend heal`. Any edit of the config also makes the watchdog try again.",
    zh: "请在网关日志中查找原因，并检查可用内存，然后运行 `clawmend heal`。修改配置后，看门狗也会再次尝试。",
  },
  fixes: [],
};

export async function treat(ward: Ward, treatment: Treatment, signal: AbortSignal, onRepair: Tell): Promise<Outcome> {
  const { reason, symptom, isServing, diagnosed } = treatment;
  if (reason === "prepare") return await prepareStart(ward, signal);
  const network = reason === "complaint";
  let faults: Finding[] = [];
  if (reason !== "start" && reason !== "escalate") {
    const found = await survey(ward, network ? ALL_PROBES : LOCAL_PROBES);
    faults = faultsAmong(findingsOf(found));
    if (isServing && faultsAmong(found.byProbe.config ?? []).length === 0) {
      // A full disk is among the findings.
      await saveGoodConfig(found.patient).catch(() => {});
    }
    if (!isWorthHealing(faults, treatment)) return { status: "skipped", repairs: [], faults: faults.map(summary) };
  }
  const restart = reason !== "escalate" && mayRestart(faults, treatment);
  const options: HealOptions = {
    trigger: "watch",
    symptom,
    restart,
    network,
    budgetMs: BUDGET_MS,
    signal,
    onRepair,
    diagnosed,
  };
  const act = reason === "escalate" ? giveUp : ward.settings.auto_heal ? heal : diagnose;
  const result = await act(ward, options);
  const { status, repairs, remaining, report } = result;
  const kept = keptAmong(repairs).map(({ fix }) => fix.summary.en);
  return { status, repairs: kept, faults: faultsAmong(remaining).map(summary), report, alert: alertOf(ward, result) };
}

async function diagnose(ward: Ward, options: HealOptions): Promise<HealResult> {
  const result = await heal(ward, { ...options, dryRun: true });
  if (result.status !== "unrepaired") return result;
  // On a full disk the log is all there is.
  return { ...result, report: attempt(() => writeReport(examine(ward), result, languageFor(ward))) };
}

/** No probe can see a crash loop, since each start in it has worked. */
async function giveUp(ward: Ward, options: HealOptions): Promise<HealResult> {
  const found = await heal(ward, { ...options, dryRun: true });
  // A start that fails has said why.
  if (options.diagnosed) return { ...found, status: "unrepaired", report: options.diagnosed.report };
  const remaining = [CRASH_LOOP, ...found.remaining.filter((finding) => finding.case !== CRASH_LOOP.case)];
  return await handOver(ward, options, { ...found, remaining });
}

/** Runs beside the repair, which is left to finish: to cut it short could waste it, and would mend nothing. */
export async function escalateOverdue(
  ward: Ward,
  { fix, findings }: UnderWay,
  signal: AbortSignal,
): Promise<string | undefined> {
  const seconds = BUDGET_MS / 1000;
  const note = {
    en: `After ${seconds} s a repair is still under way, and will leave a report of its own: ${fix.summary.en}`,
    zh: `${seconds} 秒后仍有修复在进行，完成后会另留报告：${fix.summary.zh}`,
  };
  const found = {
    id: newId(),
    at: Date.now(),
    elapsedMs: BUDGET_MS,
    trigger: "watch" as const,
    repairs: [],
    remaining: findings,
    notes: [note],
  };
  return (await handOver(ward, { trigger: "watch", restart: false, network: false, signal }, found)).report;
}

async function handOver(
  ward: Ward,
  options: HealOptions,
  found: Omit<HealResult, "offers" | "status">,
): Promise<HealResult> {
  await using desk = openDesk(ward);
  const visit = { id: found.id, ward, options, cases: [], language: languageFor(ward), desk };
  return await escalate(visit, examine(ward), { ...found, offers: [], status: "unrepaired" });
}

function summary(finding: Finding): Outcome["faults"][number] {
  return { name: nameOf(finding), case: finding.case, detail: finding.detail.en, blocksStart: finding.blocksStart };
}
