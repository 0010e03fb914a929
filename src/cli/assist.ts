import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { UsageError } from "../config/usage-error.ts";
import { addCase } from "../healer/cases/library.ts";
import { findAgent } from "../healer/escalation/agents.ts";
import { whyNoAgent } from "../healer/escalation/coding-agent.ts";
import { writeReport } from "../healer/escalation/report.ts";
import { removeScripts } from "../healer/escalation/scripts.ts";
import { scrubberFor } from "../healer/escalation/secrets.ts";
import { type Finding, faultsAmong, nameOf, PROBE_FAILED } from "../healer/finding.ts";
import type { Ward } from "../healer/patient.ts";
import { ALL_PROBES, findingsOf, survey } from "../healer/probes.ts";
import { newId, recordAssistedFix } from "../healer/repairs/records.ts";
import type { Language } from "../journal/causes.ts";
import { oneLine } from "../journal/one-line.ts";
import { askLine } from "./ask.ts";
import { openAgent } from "./assist-agent.ts";
import { findingLines, soundVerdict } from "./healer-lines.ts";
import { findWard, styleOf } from "./ward.ts";

const WORDS = {
  question: { en: "What fixed it? One line, for next time: ", zh: "是怎么修好的？用一句话记下来，方便下次参考：" },
  unsaid: { en: "Repaired with a coding agent", zh: "已借助编程助手修复" },
  recorded: { en: "The fix is verified, and recorded as the case", zh: "修复已通过验证，并记录为案例" },
  unfixed: { en: "No fix could be verified, so none was recorded.", zh: "未能验证任何修复，因此没有记录。" },
};

export async function assistCommand(
  given: string | undefined,
  options: { profile?: string; language?: Language },
): Promise<void> {
  const ward = findWard(options.profile, options.language);
  const style = styleOf(ward);
  const { language } = style;
  const agent = findAgent(ward);
  if (!agent?.file) throw new UsageError(whyNoAgent(agent)[language]);

  const before = await survey(ward, ALL_PROBES);
  const faults = faultsAmong(findingsOf(before));
  if (faults.length === 0) {
    removeScripts(ward);
    return console.log(soundVerdict(findingsOf(before))[language]);
  }
  const found = { id: newId(), at: Date.now(), elapsedMs: 0, repairs: [], offers: [], remaining: findingsOf(before) };
  // Old reports are pruned.
  const diagnosis =
    given && existsSync(given)
      ? resolve(given)
      : writeReport(before.patient, { ...found, trigger: "owner", status: "unrepaired" }, language);
  await openAgent(before.patient, agent, agent.file, diagnosis, language);

  const after = await survey(ward, ALL_PROBES);
  const remaining = faultsAmong(findingsOf(after));
  const fixed = fixedAmong(faults, findingsOf(after));
  if (fixed.length > 0) {
    const scrub = (text: string): string => oneLine(scrubberFor(after.patient)(scrubberFor(before.patient)(text)), 500);
    const summary = scrub(await askLine(WORDS.question[language])) || WORDS.unsaid[language];
    console.log(`${WORDS.recorded[language]} ${recordFix(ward, fixed, summary, scrub)}`);
  } else console.log(WORDS.unfixed[language]);
  for (const line of remaining.flatMap((fault) => findingLines(fault, style))) console.log(line);
  if (remaining.length > 0) process.exitCode = 1;
  else removeScripts(ward);
}

/** A fault also vanishes behind a new one, as all do when the config no longer parses. Then none counts as fixed. */
function fixedAmong(faults: Finding[], after: Finding[]): Finding[] {
  const known = new Set(faults.map(nameOf));
  if (after.some((it) => it.case === PROBE_FAILED || (!it.isWarning && !known.has(nameOf(it))))) return [];
  const remaining = new Set(faultsAmong(after).map(nameOf));
  return faults.filter((fault) => !remaining.has(nameOf(fault)));
}

/** Returns the id of the case that the first fault becomes. */
function recordFix(ward: Ward, fixed: Finding[], summary: string, scrub: (text: string) => string): string {
  const { category, detail } = fixed[0] as Finding;
  const symptoms = { en: [scrub(detail.en)], zh: [scrub(detail.zh)] };
  recordAssistedFix(ward, { summary, findings: fixed.map(({ fixes, ...finding }) => finding) });
  return addCase(ward.home, { category, title: oneLine(summary, 100), advice: summary, symptoms }).id;
}
