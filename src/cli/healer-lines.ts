import { describeAction } from "../healer/actions/describe.ts";
import type { Case } from "../healer/cases/library.ts";
import { repeatsTitle } from "../healer/escalation/repeats-title.ts";
import { type Finding, type Fix, isDoubt, onlyRestarts } from "../healer/finding.ts";
import type { HealResult, Offer, Repair } from "../healer/result.ts";
import type { Language, Words } from "../journal/causes.ts";
import { oneLine } from "../journal/one-line.ts";
import { indented } from "./print.ts";

const WORDS = {
  sound: { en: "Nothing is broken.", zh: "未发现故障。" },
  healthy: { en: "Nothing is broken. Nothing was changed.", zh: "未发现故障，未做任何更改。" },
  unchecked: {
    en: "Not everything could be checked, so a fault may remain. None was found in the rest.",
    zh: "有部分项目未能检查，可能仍有故障。其余项目未发现故障。",
  },
  away: {
    en: "Nothing here needs a repair, but a provider could not be reached.",
    zh: "本机无需修复，但有服务商无法连通。",
  },
  repaired: { en: "Repaired. `clawmend undo` takes it back.", zh: "已修复。可用 `clawmend undo` 撤销。" },
  restarted: { en: "Repaired. No file was changed.", zh: "已修复，未更改任何文件。" },
  unrepaired: { en: "Something is still broken.", zh: "仍有故障未解决。" },
  dryRun: {
    en: "A dry run: nothing was changed. A repair may uncover further faults.",
    zh: "这是试运行，未做任何更改。修复后可能还会发现其他故障。",
  },
  rolledBack: { en: "Tried, and taken back", zh: "已尝试并回滚" },
  would: { en: "Would repair", zh: "将会修复" },
  offered: { en: "Yours to decide", zh: "需要你决定" },
  suggestion: { en: "No probe confirms it, but what you describe sounds like", zh: "检查未能证实，但你描述的情况像是" },
  report: { en: "Report", zh: "报告" },
  script: { en: "Script", zh: "脚本" },
} satisfies Record<string, Words>;

export interface Style {
  language: Language;
  cases: readonly Case[];
}

/** What to say of findings among which is no fault. */
export function soundVerdict(findings: readonly Finding[]): Words {
  return doubtOf(findings) ?? WORDS.sound;
}

/** What to say in place of "Nothing is broken", if that is not known. */
function doubtOf(findings: readonly Finding[]): Words | undefined {
  if (findings.some(isDoubt)) return WORDS.unchecked;
  return findings.some((finding) => finding.case === "provider-unreachable") ? WORDS.away : undefined;
}

export function findingLines(finding: Offer["finding"], { language, cases }: Style): string[] {
  const known = cases.find(({ id }) => id === finding.case);
  const advice = (finding.advice ?? known?.advice)?.[language];
  const heading = `${finding.isWarning ? "!" : "✗"} [${finding.category}] ${known?.title[language] ?? finding.case}`;
  const detail = repeatsTitle(finding.detail, known?.title) ? [] : [oneLine(finding.detail[language])];
  return [oneLine(heading), ...indented([...detail, ...(advice ? linesOf(`→ ${advice}`) : [])])];
}

export function healLines(result: HealResult, style: Style, dryRun = false): string[] {
  const { repairs, remaining, offers, suggestion, notes = [], report, scripts = [], status } = result;
  const { language } = style;
  // After a mere restart, `undo` would take back an earlier heal.
  const isUndoable = repairs.some(({ state, fix }) => state === "kept" && !onlyRestarts(fix));
  const verdict = status === "repaired" && !isUndoable ? "restarted" : status;
  const doubt = status === "healthy" ? doubtOf(remaining) : undefined;
  return [
    ...repairs.flatMap((repair) => repairLines(repair, language)),
    ...remaining.flatMap((finding) => findingLines(finding, style)),
    ...offers.flatMap((offer) => offerLines(offer, language)),
    ...(suggestion
      ? [
          oneLine(`? ${WORDS.suggestion[language]}: ${suggestion.title[language]}`),
          ...indented(linesOf(`→ ${suggestion.advice[language]}`)),
        ]
      : []),
    ...notes.map((note) => `! ${oneLine(note[language])}`),
    (doubt ?? WORDS[dryRun && status !== "healthy" ? "dryRun" : verdict])[language],
    ...(report ? [`${WORDS.report[language]}: ${oneLine(report)}`] : []),
    ...scripts.map((script) => `${WORDS.script[language]}: ${oneLine(script)}`),
  ];
}

function repairLines(
  { id, finding, fix, state, failure, shortfalls = [], diff = "" }: Repair,
  language: Language,
): string[] {
  const heading = state === "kept" ? "✓" : `↩ ${WORDS.rolledBack[language]}:`;
  return [
    oneLine(`${heading} ${fix.summary[language]} (${id})`),
    ...indented([
      oneLine(finding.detail[language]),
      ...linesOf(failure?.[language] ?? diff),
      ...shortfalls.map((shortfall) => oneLine(shortfall[language])),
    ]),
  ];
}

function offerLines({ fix, diff = "", item }: Offer, language: Language): string[] {
  const why = fix.needsOwner?.[language];
  const heading = `${why ? "?" : "•"} ${WORDS[why ? "offered" : "would"][language]}: ${fix.summary[language]}`;
  return [
    oneLine(heading),
    ...indented([...linesOf(why ?? ""), ...linesOf(diff), ...(item ? [`clawmend review approve ${item}`] : [])]),
  ];
}

function linesOf(text: string): string[] {
  return text === ""
    ? []
    : text
        .trimEnd()
        .split("\n")
        .map((line) => oneLine(line));
}

/** For `--json`: texts in one language, and actions without their values, which may be secrets. */
export function findingView(
  { detail, advice, ...finding }: Offer["finding"] & Partial<Finding>,
  { language, cases }: Style,
) {
  const known = cases.find(({ id }) => id === finding.case);
  const texts = {
    title: known?.title[language],
    detail: detail[language],
    advice: (advice ?? known?.advice)?.[language],
  };
  return { ...finding, ...texts, fixes: finding.fixes?.map((fix) => fixView(fix, language)) };
}

function fixView({ summary, actions, needsOwner }: Fix, language: Language) {
  return { summary: summary[language], actions: actions.map(describeAction), needsOwner: needsOwner?.[language] };
}

export function repairView({ id, at, kind, state, failure, shortfalls, diff, finding, fix }: Repair, style: Style) {
  return {
    id,
    at,
    kind,
    state,
    failure: failure?.[style.language],
    shortfalls: shortfalls?.map((shortfall) => shortfall[style.language]),
    diff,
    finding: findingView(finding, style),
    fix: fixView(fix, style.language),
  };
}

export function healView({ repairs, remaining, offers, suggestion, notes, ...rest }: HealResult, style: Style) {
  const { language } = style;
  return {
    ...rest,
    repairs: repairs.map((repair) => repairView(repair, style)),
    remaining: remaining.map((finding) => findingView(finding, style)),
    offers: offers.map(({ finding, fix, diff, item }) => ({
      finding: findingView(finding, style),
      fix: fixView(fix, language),
      diff,
      item,
    })),
    suggestion: suggestion && {
      case: suggestion.case,
      title: suggestion.title[language],
      advice: suggestion.advice[language],
    },
    notes: notes?.map((note) => note[language]),
  };
}
