import { existsSync } from "node:fs";
import type { Words } from "../journal/causes.ts";
import { previewFix } from "./config/diff.ts";
import { writeReport } from "./escalation/report.ts";
import { leaveScripts, removeScripts } from "./escalation/scripts.ts";
import { faultsAmong, nameOf } from "./finding.ts";
import type { Patient } from "./patient.ts";
import { isAboutProviders, UNEXPLAINED, type Visit } from "./repairs/mend.ts";
import { offersOf } from "./repairs/offers.ts";
import { type Diagnosed, type HealResult, keptAmong, type Offer } from "./result.ts";

/** What follows the repairs: a coding agent's plan, the report, and the scripts on the desktop. */
export async function escalate(visit: Visit, patient: Patient, found: HealResult): Promise<HealResult> {
  const { language, options } = visit;
  if (options.diagnosed && isNoNews(found, options.diagnosed)) return { ...found, report: options.diagnosed.report };
  const { offers = found.offers, notes = [] } = await consult(visit, patient, found);
  const result = { ...found, offers, notes: [...(found.notes ?? []), ...notes] };
  const faults = faultsAmong(result.remaining);
  try {
    if (faults.length === 0) removeScripts(patient);
    if (faults.length + result.repairs.length === 0 && !result.offers.some(({ item }) => item)) return result;
    result.report = writeReport(patient, result, language);
    // Neither a reinstall nor a coding agent mends a provider.
    if (!faults.every(isAboutProviders)) result.scripts = leaveScripts(patient, result.report, language);
  } catch (error) {
    const { message } = error as Error;
    result.notes.push({ en: `No report could be left: ${message}`, zh: `无法写入报告：${message}` });
  }
  return result;
}

function isNoNews({ status, repairs, remaining }: HealResult, { report, faults }: Diagnosed): boolean {
  const isKnown = faultsAmong(remaining).every((fault) => faults.includes(nameOf(fault)));
  return status === "unrepaired" && isKnown && keptAmong(repairs).length === 0 && existsSync(report);
}

async function consult(
  { options, desk, suspect, language }: Visit,
  patient: Patient,
  result: HealResult,
): Promise<{ offers?: Offer[]; notes?: Words[] }> {
  const { attachments = [], signal, onlyApproved } = options;
  const finding = faultForAgent(result) ?? unexplained(result, suspect, attachments);
  if (!finding || onlyApproved || !patient.settings.coding_agent) return {};
  const plans = offersOf(patient).filter(
    (offer) => offer.explanation !== undefined && nameOf(offer.finding) === nameOf(finding),
  );
  // Each call costs money. Only the owner's own heal, with news or after a no, asks again.
  const hasNews = result.trigger === "owner" && (attachments.length > 0 || plans.every(({ rejected }) => rejected));
  if (plans.length > 0 && !hasNews) return { offers: [...result.offers, ...plans.filter(({ rejected }) => !rejected)] };

  const { askCodingAgent } = await import("./escalation/coding-agent.ts");
  const answer = await askCodingAgent(patient, result, { attachments, signal });
  if ("problem" in answer) return { notes: [answer.problem] };
  const offer: Offer = { finding, fix: answer.fix, diff: previewFix(patient, answer.fix.actions) };
  offer.item = await desk.ask(offer, language, answer.explanation);
  return { offers: [...result.offers, offer] };
}

/** A gateway that is down is the effect of any other fault, and a key or a quota is the owner's to mend. */
function faultForAgent({ remaining }: HealResult): Offer["finding"] | undefined {
  const faults = faultsAmong(remaining).filter(({ category }) => category !== "api");
  const [first] = faults.toSorted((a, b) => Number(a.case === "gateway-down") - Number(b.case === "gateway-down"));
  if (!first) return undefined;
  const { fixes, ...finding } = first;
  return finding;
}

function unexplained(
  { symptom = "", status }: HealResult,
  suspect: Visit["suspect"],
  attachments: string[],
): Offer["finding"] | undefined {
  if (status !== "healthy" || (!suspect && attachments.length === 0)) return undefined;
  const detail = { en: `No probe explains this: ${symptom}`, zh: `各项检查均未能解释此现象：${symptom}` };
  return { case: UNEXPLAINED, category: suspect ?? "gateway", subject: symptom.slice(0, 200), detail };
}
