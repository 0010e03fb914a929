import type { Words } from "../journal/causes.ts";
import type { EvidenceName, Question, Verdict } from "./item.ts";

interface QuestionWords {
  title: Words;
  /** What each answer does. */
  approve: Words;
  reject: Words;
}

const REPAIR_ANSWERS = {
  approve: { en: "make it, and take it back if it does not help", zh: "执行修复；无效则自动回滚" },
  reject: { en: "leave things as they are", zh: "保持现状" },
};

const OUTPUT_ANSWERS = {
  approve: { en: "accept the candidate marked *, and go on with it", zh: "采纳标有 * 的候选，并用它继续" },
  reject: { en: "drop it", zh: "丢弃" },
};

export const PICK: Words = { en: "accept candidate K instead", zh: "改为采纳候选 K" };

export const REPAIR_NEXT: Record<Verdict, Words> = {
  approved: {
    en: "`clawmend watch` makes the repair within seconds. Without it, run `clawmend heal`.",
    zh: "`clawmend watch` 会在几秒内执行修复；若未运行，请执行 `clawmend heal`。",
  },
  rejected: { en: "Nothing was changed.", zh: "未做任何更改。" },
};

export const QUESTIONS: Record<Question, QuestionWords> = {
  effect_unknown: {
    title: { en: "It is not known whether this took effect", zh: "无法确定此操作是否已生效" },
    approve: { en: "it did not happen: allow one more try", zh: "未生效：允许再执行一次" },
    reject: { en: "do not try it again", zh: "不再重试" },
  },
  effect_reworded: {
    title: {
      en: "Held, since it may repeat an earlier write in other words",
      zh: "已拦下：可能只是换了说法的重复操作",
    },
    approve: { en: "it is a new write: allow exactly this call once", zh: "是新的操作：允许原样执行一次" },
    reject: { en: "it is a repeat: drop it", zh: "是重复操作：丢弃" },
  },
  effect_absent: {
    title: {
      en: "This did not take effect, and nothing is going to try it again",
      zh: "此操作未生效，且不会再自动重试",
    },
    approve: { en: "try it once more", zh: "再执行一次" },
    reject: { en: "leave it undone", zh: "不再执行" },
  },
  action_delete: {
    title: { en: "This delete waits for your approval", zh: "此删除操作等待你的批准" },
    approve: { en: "allow exactly this delete once", zh: "允许原样执行一次" },
    reject: { en: "keep the files", zh: "保留这些文件" },
  },
  action_send: {
    title: { en: "This outward send waits for your approval", zh: "此对外发送等待你的批准" },
    approve: { en: "allow exactly this send once", zh: "允许原样发送一次" },
    reject: { en: "do not send it", zh: "不发送" },
  },
  repair_offered: { title: { en: "This repair needs your choice", zh: "此修复需要你来决定" }, ...REPAIR_ANSWERS },
  repair_plan: {
    title: { en: "The coding agent proposes this repair", zh: "编程助手提出了此修复方案" },
    ...REPAIR_ANSWERS,
  },
  output_invalid: {
    title: { en: "This output was held, since it breaks its contract", zh: "此输出不符合约定，已被拦下" },
    ...OUTPUT_ANSWERS,
  },
  output_doubtful: {
    title: { en: "This output was held, since it could not be confirmed", zh: "此输出无法确认是否正确，已被拦下" },
    ...OUTPUT_ANSWERS,
  },
};

export const EVIDENCE_LABELS: Record<EvidenceName, Words> = {
  task: { en: "Task", zh: "任务" },
  effect: { en: "Effect", zh: "操作" },
  call: { en: "Call", zh: "调用" },
  resembles: { en: "Earlier", zh: "之前的调用" },
  sentAt: { en: "Sent", zh: "发出时间" },
  key: { en: "Key", zh: "操作键" },
  reason: { en: "Why", zh: "原因" },
  lastLook: { en: "Look-up", zh: "查询结果" },
  fault: { en: "Fault", zh: "故障" },
  repair: { en: "Repair", zh: "修复" },
  actions: { en: "Actions", zh: "操作" },
  diff: { en: "Diff", zh: "差异" },
  size: { en: "Size", zh: "大小" },
  files: { en: "Files", zh: "文件" },
  contract: { en: "Contract", zh: "约定" },
  candidates: { en: "Candidates", zh: "候选" },
};
