import { loadCases } from "./cases/library.ts";
import { matchCase } from "./cases/match.ts";
import { previewFix } from "./config/diff.ts";
import { saveGoodConfig } from "./config/snapshots.ts";
import { escalate } from "./escalate.ts";
import { languageFor } from "./escalation/language.ts";
import { scrubberFor } from "./escalation/secrets.ts";
import { type Finding, faultsAmong, isDoubt, nameOf, onlyRestarts } from "./finding.ts";
import type { Patient, Ward } from "./patient.ts";
import { openDesk } from "./repairs/desk.ts";
import { lockRepairs } from "./repairs/lock.ts";
import { isAboutProviders, type Mended, mend, UNEXPLAINED, type Visit } from "./repairs/mend.ts";
import { offersOf } from "./repairs/offers.ts";
import { newId, pruneRecords } from "./repairs/records.ts";
import { type Diagnosed, type HealResult, keptAmong, type Offer, type UnderWay } from "./result.ts";

const LONGEST_SYMPTOM = 20_000;
const MOST_OFFERS_PER_FAULT = 3;

export interface HealOptions {
  trigger: HealResult["trigger"];
  symptom?: string;
  attachments?: string[];
  dryRun?: boolean;
  /** Whether the gateway may be started or restarted. */
  restart: boolean;
  network: boolean;
  /** It makes only the repairs that the owner has approved. */
  onlyApproved?: boolean;
  /** It looks at the config alone, and repairs, in place, only what would stop a start. */
  onlyBlockers?: boolean;
  /** After this long, not counting the gateway's boot, it tries nothing more and escalates. */
  budgetMs?: number;
  /** Told before each repair that counts against the budget, and with nothing after it. A repair may block this process. */
  onRepair?(underWay?: UnderWay): Promise<void>;
  /** What the last heal left. If this one changes nothing and leaves no other fault, it needs no new diagnosis. */
  diagnosed?: Diagnosed;
  signal?: AbortSignal;
}

/** Probes, repairs what it may, puts the rest to the owner, and leaves a report or a diagnosis. */
export async function heal(ward: Ward, options: HealOptions): Promise<HealResult> {
  const { trigger, dryRun, signal } = options;
  const [id, at] = [newId(), Date.now()];
  const said = options.symptom?.trim().slice(-LONGEST_SYMPTOM) || undefined;
  const cases = loadCases(ward.home);
  const match = said === undefined ? undefined : matchCase(cases, options.symptom ?? "");
  const language = languageFor(ward, trigger === "owner" ? said : undefined);
  await using desk = openDesk(ward);
  const visit: Visit = { id, ward, options, cases, suspect: match?.category, language, desk };

  const lock = dryRun ? undefined : await lockRepairs(ward.home, signal);
  const {
    records: repairs,
    remaining,
    offers,
    patient,
  } = await mend(visit)
    .then((mended) => conclude(visit, mended))
    .finally(() => lock?.[Symbol.dispose]());

  const isExplained = [...repairs.map(({ finding }) => finding), ...faultsAmong(remaining)].some(
    ({ category }) => category === match?.category,
  );
  const suggestion =
    match && !isExplained ? { case: match.case.id, title: match.case.title, advice: match.case.advice } : undefined;
  const isRepaired = keptAmong(repairs).length > 0;
  const status = faultsAmong(remaining).length > 0 ? "unrepaired" : isRepaired ? "repaired" : "healthy";
  const result: HealResult = {
    id,
    at,
    elapsedMs: Date.now() - at,
    trigger,
    symptom: said && scrubberFor(patient)(said),
    suggestion,
    repairs,
    remaining,
    offers,
    status,
  };
  // A coding agent may take minutes, so it works outside the lock.
  return dryRun ? result : await escalate(visit, patient, result);
}

async function conclude(visit: Visit, { records, findings, last }: Mended) {
  const { id, ward, options, desk } = visit;
  const { patient, byProbe } = last;
  const remaining = findings.map((finding) => (options.restart ? finding : withoutRestart(finding)));
  const offers = remaining.flatMap((finding) => offersFor(patient, finding, options.dryRun));
  if (options.dryRun) return { records, remaining, offers, patient };

  const names = new Set(remaining.map(nameOf));
  const mayStand = (finding: Offer["finding"]): boolean =>
    names.has(nameOf(finding)) || finding.case === UNEXPLAINED || (!byProbe.providers && isAboutProviders(finding));
  await desk.withdraw(offersOf(ward).filter(({ finding }) => !mayStand(finding)));
  for (const offer of offers) offer.item = await desk.ask(offer, visit.language);
  await desk.journal(records);
  try {
    if (byProbe.config?.every((one) => one.isWarning && !isDoubt(one))) await saveGoodConfig(patient);
    if (records.length > 0) pruneRecords(ward, id);
  } catch {
    // A full disk is among the findings already.
  }
  return { records, remaining, offers, patient };
}

/** The owner has said to start nothing, so a gateway that only needs starting is no failure. */
function withoutRestart(finding: Finding): Finding {
  return finding.case === "gateway-down"
    ? { ...finding, isWarning: true, fixes: finding.fixes.filter((fix) => !onlyRestarts(fix)) }
    : finding;
}

/** A dry run also shows the fix that would be made unasked. */
function offersFor(patient: Patient, { fixes, ...finding }: Finding, dryRun = false): Offer[] {
  const unasked = dryRun && !finding.isWarning ? fixes.find(({ needsOwner }) => !needsOwner) : undefined;
  const offered = unasked ? [unasked] : fixes.filter(({ needsOwner }) => needsOwner).slice(0, MOST_OFFERS_PER_FAULT);
  return offered.map((fix) => ({ finding, fix, diff: previewFix(patient, fix.actions) }));
}
