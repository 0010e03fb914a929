import { VERSION } from "../../config/version.ts";
import type { Language, Words } from "../../journal/causes.ts";
import { loadCases } from "../cases/library.ts";
import { type Finding, onlyRestarts } from "../finding.ts";
import type { Patient } from "../patient.ts";
import type { HealResult, Offer, Repair } from "../result.ts";
import { logTail } from "./log-tail.ts";
import { block, code, inline } from "./markdown.ts";
import { repeatsTitle } from "./repeats-title.ts";
import { scrubberFor } from "./secrets.ts";

const LONGEST_TEXT = 20_000;

const WORDS = {
  healthy: { en: "OpenClaw is healthy", zh: "OpenClaw 运行正常" },
  repaired: { en: "OpenClaw was repaired", zh: "OpenClaw 已修复" },
  unrepaired: { en: "Diagnosis: OpenClaw needs your help", zh: "诊断报告：OpenClaw 需要你来处理" },
  time: { en: "Time", zh: "时间" },
  startedBy: { en: "Started by", zh: "发起方" },
  owner: { en: "you", zh: "手动" },
  watch: { en: "the watchdog", zh: "守护进程" },
  test: { en: "a test", zh: "测试" },
  symptom: { en: "What was seen", zh: "现象" },
  faults: { en: "What is still wrong", zh: "尚未解决的问题" },
  warnings: { en: "Worth knowing", zh: "提醒" },
  suggestion: { en: "What it sounds like", zh: "根据描述推测的原因" },
  offers: { en: "Fixes that wait for you", zh: "等待你确认的修复" },
  repairs: { en: "Repairs", zh: "修复记录" },
  log: { en: "The end of the gateway's log", zh: "网关日志（末尾部分）" },
  versions: { en: "Versions", zh: "版本信息" },
  where: { en: "Where", zh: "位置" },
  cause: { en: "Cause", zh: "原因" },
  advice: { en: "What to do", zh: "处理方法" },
  general: { en: "In general", zh: "一般建议" },
  fix: { en: "Fix", zh: "修复方式" },
  why: { en: "Why you decide", zh: "为何需要确认" },
  approve: { en: "To apply it", zh: "同意" },
  reject: { en: "To decline it", zh: "拒绝" },
  outcome: { en: "Outcome", zh: "结果" },
  applying: { en: "under way", zh: "进行中" },
  interrupted: { en: "interrupted before it was verified", zh: "验证前被中断" },
  note: { en: "Note", zh: "说明" },
  notes: { en: "Notes", zh: "备注" },
  kept: { en: "verified and kept", zh: "已验证并保留" },
  rolled_back: { en: "did not help, and was rolled back", zh: "未能解决问题，已回滚" },
  undone: { en: "undone", zh: "已撤销" },
  failure: { en: "Why not", zh: "失败原因" },
  undo: { en: "To take it back", zh: "如需撤销" },
  config: { en: "Config", zh: "配置文件" },
  missing: { en: "not found", zh: "未找到" },
  colon: { en: ": ", zh: "：" },
} satisfies Record<string, Words>;

type Label = keyof typeof WORDS;
type Part = string | false | undefined;

export function reportText(patient: Patient, result: HealResult, language: Language): string {
  const scrub = scrubberFor(patient);
  const cases = new Map(loadCases(patient.home).map((row) => [row.id, row]));
  const say = (label: Label): string => WORDS[label][language];
  const clean = (text: string): string => scrub(text).slice(0, LONGEST_TEXT).toWellFormed();
  const prose = (words?: Words): Part => words && inline(clean(words[language]));
  const literal = (text?: string): Part => text && code(clean(text));
  const quoted = (text?: string, kind?: string): Part => text && block(clean(text), kind);
  const command = (text: string): Part => literal(`clawmend ${text}`);
  const list = (...rows: [Label, Part][]): string =>
    rows.flatMap(([label, text]) => (text ? [`- ${say(label)}${say("colon")}${text}`] : [])).join("\n");
  const section = (title: Label, parts: Part[]): Part[] => (parts.some(Boolean) ? [`## ${say(title)}`, ...parts] : []);
  /** Lines that the owner may copy stay lines. */
  const lines = (label: Label, words?: Words): Part =>
    words?.[language].includes("\n")
      ? `${list([label, " "]).trimEnd()}\n\n${quoted(words[language])}`
      : list([label, prose(words)]);

  const about = (finding: Omit<Finding, "fixes">, ...rows: Part[]): Part[] => [
    `### ${prose(cases.get(finding.case)?.title) ?? literal(finding.case)}`,
    [
      list(["where", literal(finding.subject)]),
      !repeatsTitle(finding.detail, cases.get(finding.case)?.title) && lines("cause", finding.detail),
      ...rows,
    ]
      .filter(Boolean)
      .join("\n"),
  ];
  const remains = (finding: Finding): Part[] =>
    about(
      finding,
      lines("advice", finding.advice),
      lines(finding.advice ? "general" : "advice", cases.get(finding.case)?.advice),
    );
  const offered = ({ finding, fix, diff, item }: Offer): Part[] => [
    ...about(
      finding,
      list(
        ["fix", prose(fix.summary)],
        ["why", prose(fix.needsOwner)],
        ["approve", item !== undefined && command(`review approve ${item}`)],
        ["reject", item !== undefined && command(`review reject ${item}`)],
      ),
    ),
    quoted(diff, "diff"),
  ];
  const { profile, configFile } = patient.install;
  const tried = ({ id, finding, fix, state, failure, shortfalls = [], diff }: Repair): Part[] => [
    ...about(
      finding,
      list(
        ["fix", prose(fix.summary)],
        ["outcome", say(state)],
        ["failure", literal(failure?.[language])],
        ...shortfalls.map((shortfall): [Label, Part] => ["note", prose(shortfall)]),
        [
          "undo",
          (state === "kept" || state === "interrupted") &&
            !onlyRestarts(fix) &&
            command(`undo ${id}${profile ? ` --profile ${profile}` : ""}`),
        ],
      ),
    ),
    quoted(diff, "diff"),
  ];

  const { status, suggestion, remaining } = result;
  const log = status === "unrepaired" ? logTail(patient, scrub) : undefined;
  const system = `Node ${process.version}, ${process.platform} ${process.arch}`;
  const parts = [
    `# ${say(status)}`,
    list(
      ["time", new Date(result.at).toISOString()],
      ["startedBy", say(result.trigger)],
      ["config", literal(configFile)],
    ),
    ...section("symptom", [quoted(result.symptom)]),
    ...section("faults", remaining.filter(({ isWarning }) => !isWarning).flatMap(remains)),
    ...section("suggestion", suggestion ? [`### ${prose(suggestion.title)}`, lines("advice", suggestion.advice)] : []),
    ...section("offers", result.offers.flatMap(offered)),
    ...section("repairs", result.repairs.flatMap(tried)),
    ...section("warnings", remaining.filter(({ isWarning }) => isWarning).flatMap(remains)),
    ...section(
      "notes",
      (result.notes ?? []).map((note) => list(["note", prose(note)])),
    ),
    ...section("log", log ? [literal(log.file), block(log.lines.join("\n"))] : []),
    ...section("versions", [
      `OpenClaw ${literal(patient.openclaw?.version) ?? say("missing")}, clawmend ${VERSION}, ${system}`,
    ]),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}
