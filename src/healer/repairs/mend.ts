import type { Language } from "../../journal/causes.ts";
import { addCase, type Case } from "../cases/library.ts";
import { type Category, type Finding, type Fix, nameOf } from "../finding.ts";
import { waitForReload } from "../gateway/reload.ts";
import type { HealOptions } from "../heal.ts";
import type { Ward } from "../patient.ts";
import { ALL_PROBES, extend, findingsOf, LOCAL_PROBES, type ProbeName, type Survey, survey } from "../probes.ts";
import { attemptRepair, closeInterrupted, type Try } from "./attempt.ts";
import type { Desk } from "./desk.ts";
import {
  blockersAmong,
  isGatewayDown,
  isLastEdit,
  nextRepair,
  nextRestart,
  onlyEditsConfig,
  restarts,
} from "./next-try.ts";
import type { StoredOffer } from "./offers.ts";
import { faultText, rankFixes } from "./rank.ts";
import { type RepairRecord, recordsOf } from "./records.ts";

/** Far more than any config has faults. It ends a fix that keeps uncovering another. */
const MOST_REPAIRS = 100;
/** The finding that stands for a symptom which no probe explains. */
export const UNEXPLAINED = "unexplained";

export interface Visit {
  id: string;
  ward: Ward;
  options: HealOptions;
  cases: readonly Case[];
  /** Where the owner's words say to look first. */
  suspect?: Category;
  language: Language;
  desk: Desk;
}

export interface Mended {
  records: RepairRecord[];
  /** With their fixes in the order in which they would be tried, less those that have just failed. */
  findings: Finding[];
  last: Survey;
}

/** Repairs one fault at a time, until none is left that may be repaired unasked. The caller holds the lock. */
export async function mend(visit: Visit): Promise<Mended> {
  const { id, ward, options, desk, suspect } = visit;
  const { dryRun, network, signal, onlyApproved, onlyBlockers } = options;
  if (!dryRun) await closeInterrupted(ward);
  const approved = dryRun || onlyBlockers ? [] : await desk.approved();
  const asksProviders = network || approved.some(({ finding }) => isAboutProviders(finding));
  const [history, records, tried] = [recordsOf(ward), [] as RepairRecord[], new Set<string>()];
  const localProbes: ProbeName[] = onlyBlockers ? ["config"] : LOCAL_PROBES;
  const everyProbe = asksProviders ? ALL_PROBES : localProbes;
  const atOnce = dryRun || approved.length > 0 || (suspect && isAboutProviders({ category: suspect }));
  const beganAt = Date.now();
  let seen = await survey(ward, atOnce ? everyProbe : localProbes);
  let deadline = performance.now() + (options.budgetMs ?? Infinity);

  function ranked(): Finding[] {
    const memory = {
      repairs: history,
      cases: visit.cases,
      threshold: ward.settings.similarity_threshold,
      unattended: options.trigger === "watch",
    };
    return findingsOf(seen).map((finding) => {
      const fixes = finding.isWarning ? finding.fixes : rankFixes(finding, memory);
      return { ...finding, fixes: fixes.filter((fix) => !tried.has(keyOf({ finding, fix }))) };
    });
  }

  async function make(next: Try, also?: ProbeName[]): Promise<RepairRecord> {
    const startedAt = performance.now();
    tried.add(keyOf(next));
    if (!restarts(next))
      await options.onRepair?.({ leftMs: deadline - startedAt, fix: next.fix, findings: findingsOf(seen) });
    const { record, after } = await attemptRepair(ward, id, seen, next, also);
    if (restarts(next)) deadline += performance.now() - startedAt;
    else await options.onRepair?.();
    seen = after;
    records.push(record);
    return record;
  }

  /** Looking over OpenClaw's thousands of files takes as long as the other local probes together. */
  function staleAfter(made: { fix: Fix }[]): ProbeName[] {
    const isInstallAsItWas = seen.byProbe.install?.length === 0 && made.every(onlyEditsConfig);
    return (seen.byProbe.providers ? everyProbe : localProbes).filter(
      (name) => name !== "install" || !isInstallAsItWas,
    );
  }

  for (const offer of approved) {
    await desk.withdraw([offer]);
    const finding = findingFor(offer, seen);
    const record = finding && (await make({ finding, fix: offer.fix, kind: "assisted" }));
    if (record?.state === "kept") learn(ward, offer);
  }

  // After a repair only its own probe has run again, so all of them do before it is said that nothing more can be done.
  for (let surveyedAt = 0; !dryRun && !signal?.aborted; ) {
    const mayRepair = performance.now() < deadline && records.length < MOST_REPAIRS && !onlyApproved;
    const isFresh = surveyedAt === records.length;
    const wanted = onlyBlockers ? blockersAmong(ranked()) : ranked();
    // A gateway that can start is started however long its repairs took.
    const next = (mayRepair && nextRepair(wanted, suspect)) || (options.restart && isFresh && nextRestart(wanted));
    if (next && isLastEdit(next, wanted)) {
      // The last look at everything is taken while OpenClaw's validator is at work.
      await make(next, staleAfter([...records, next]));
      if (isGatewayDown(findingsOf(seen))) surveyedAt = records.length;
    } else if (next) await make(next);
    else if (!isFresh) {
      if (!onlyBlockers && !nextRestart(wanted)) await waitForReload(ward, beganAt);
      seen = await survey(ward, staleAfter(records), seen);
      surveyedAt = records.length;
    } else if (asksProviders && !seen.byProbe.providers) seen = await extend(seen, ["providers"]);
    else break;
  }
  return { records, findings: ranked(), last: seen };
}

export function isAboutProviders({ category }: Pick<Finding, "category">): boolean {
  return category === "network" || category === "api";
}

/** An approval lapses with its fault. */
function findingFor({ finding }: StoredOffer, seen: Survey): Finding | undefined {
  if (finding.case === UNEXPLAINED) return { ...finding, fixes: [] };
  return findingsOf(seen).find((found) => nameOf(found) === nameOf(finding));
}

/** A coding agent's plan that worked becomes a case. No probe can say that of one for a mere symptom. */
function learn({ home }: Ward, { finding, fix, explanation }: StoredOffer): void {
  if (explanation === undefined || finding.case === UNEXPLAINED) return;
  const { category, detail } = finding;
  const symptoms = { en: [detail.en], zh: [detail.zh] };
  try {
    addCase(home, {
      category,
      title: fix.summary,
      advice: explanation || fix.summary,
      symptoms,
      actions: fix.actions,
      fault: faultText(finding),
    });
  } catch {
    // The repair stands, and its record is remembered all the same.
  }
}

function keyOf({ finding, fix }: Pick<Try, "finding" | "fix">): string {
  return `${nameOf(finding)} ${JSON.stringify(fix.actions)}`;
}
