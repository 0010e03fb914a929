import type { Language, Words } from "../../journal/causes.ts";
import { block, code, inline } from "./markdown.ts";
import type { Scrub } from "./secrets.ts";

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
/** Markdown, or nothing to say. */
export type Part = string | false | undefined;
export type Row = [Label, Part];

/** Writes the parts of a report in one language. Whatever text it is given is scrubbed, and stays text. */
export interface Pen {
  say(label: Label): string;
  prose(words?: Words): Part;
  literal(text?: string): Part;
  /** As `literal`, for words that quote another program. */
  verbatim(words?: Words): Part;
  quoted(text?: string, kind?: string): Part;
  list(...rows: Row[]): string;
  /** One row, in which lines that the owner may copy stay lines. */
  lines(label: Label, words?: Words): Part;
  section(title: Label, parts: Part[]): Part[];
}

export function createPen(language: Language, scrub: Scrub): Pen {
  const clean = (text: string): string => scrub(text).slice(0, LONGEST_TEXT).toWellFormed();
  const pen: Pen = {
    say: (label) => WORDS[label][language],
    prose: (words) => words && inline(clean(words[language])),
    literal: (text) => text && code(clean(text)),
    verbatim: (words) => pen.literal(words?.[language]),
    quoted: (text, kind) => text && block(clean(text), kind),
    list: (...rows) =>
      rows.flatMap(([label, text]) => (text ? [`- ${pen.say(label)}${pen.say("colon")}${text}`] : [])).join("\n"),
    lines: (label, words) =>
      words?.[language].includes("\n")
        ? `${pen.list([label, " "]).trimEnd()}\n\n${pen.quoted(words[language])}`
        : pen.list([label, pen.prose(words)]),
    section: (title, parts) => (parts.some(Boolean) ? [`## ${pen.say(title)}`, ...parts] : []),
  };
  return pen;
}
