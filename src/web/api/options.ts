import type { Operation } from "../../effects/operation.ts";
import type { Words } from "../../journal/causes.ts";
import type { Question, ReviewItem } from "../../review/item.ts";
import { QUESTIONS } from "../../review/words.ts";
import type { ItemDetail } from "../contract.ts";

type Option = ItemDetail["options"][number];

interface Buttons {
  approve: Words;
  reject: Words;
  /** Approving lets something happen that may not be taken back. */
  isRisky: boolean;
  /** In place of the question's own words for what approving does. */
  approving?: Words;
  rejecting: Words;
}

const REPAIR = {
  approve: { en: "Make the repair", zh: "执行修复" },
  reject: { en: "Leave it", zh: "保持现状" },
  rejecting: {
    en: "Nothing changes, and you are not asked again while the fault lasts.",
    zh: "不做任何更改；故障持续期间不会再次询问。",
  },
  isRisky: false,
};

const OUTPUT = {
  approve: { en: "Accept", zh: "采纳" },
  reject: { en: "Reject", zh: "拒绝" },
  rejecting: {
    en: "Nothing is delivered, and no tool call in it is run.",
    zh: "不会交付任何内容，其中的工具调用也不会执行。",
  },
  approving: { en: "Accept this text as the output.", zh: "采纳此内容作为输出。" },
};

const BUTTONS: Record<Question, Buttons> = {
  effect_unknown: {
    approve: { en: "It did not happen", zh: "未生效" },
    reject: { en: "Do not retry", zh: "不再重试" },
    rejecting: { en: "Its outcome stays unknown, and it is not sent again.", zh: "结果仍记为未知，且不会再次发出。" },
    approving: {
      en: "Allow one more try. If it did happen, it will happen twice.",
      zh: "允许再执行一次。若其实已生效，将会重复执行。",
    },
    isRisky: true,
  },
  effect_reworded: {
    approve: { en: "It is new", zh: "是新的操作" },
    reject: { en: "It is a repeat", zh: "是重复操作" },
    rejecting: { en: "This call is dropped, and nothing is sent for it.", zh: "丢弃此次调用，不会发出任何内容。" },
    isRisky: true,
  },
  effect_absent: {
    approve: { en: "Try again", zh: "再试一次" },
    reject: { en: "Leave it undone", zh: "不再执行" },
    rejecting: {
      en: "The write is given up, and its job does not run again for it.",
      zh: "放弃此操作，任务不会为此再次运行。",
    },
    isRisky: false,
  },
  action_delete: {
    approve: { en: "Allow the delete", zh: "允许删除" },
    reject: { en: "Keep the files", zh: "保留文件" },
    rejecting: {
      en: "This delete is refused, also if the agent tries it again.",
      zh: "拒绝此删除；助手再次尝试也会被拒绝。",
    },
    isRisky: true,
  },
  action_send: {
    approve: { en: "Allow the send", zh: "允许发送" },
    reject: { en: "Do not send", zh: "不发送" },
    rejecting: {
      en: "This send is refused, also if the agent tries it again.",
      zh: "拒绝此发送；助手再次尝试也会被拒绝。",
    },
    isRisky: true,
  },
  repair_offered: REPAIR,
  repair_plan: REPAIR,
  output_invalid: { ...OUTPUT, isRisky: true },
  output_doubtful: { ...OUTPUT, isRisky: false },
};

const HAPPENED: Option = {
  choice: "happened",
  label: { en: "It happened", zh: "已生效" },
  effect: { en: "Record it as done. It is never repeated.", zh: "记为已完成，不会再次执行。" },
  isRisky: false,
};

const LOOK_AGAIN: Option = {
  choice: "look_again",
  label: { en: "Look again", zh: "再查一次" },
  effect: {
    en: "Ask the service now whether it is there. This only reads.",
    zh: "立即向服务查询是否已生效，只读不写。",
  },
  isRisky: false,
};

export function optionsOf({ status, question }: ReviewItem, operation: Operation | undefined): Option[] {
  if (status !== "open") return [];
  const { approve, reject, approving, rejecting, isRisky } = BUTTONS[question];
  const does = QUESTIONS[question];
  const verdicts: Option[] = [
    { choice: "approve", label: approve, effect: approving ?? sentence(does.approve), isRisky },
    { choice: "reject", label: reject, effect: rejecting, isRisky: false },
  ];
  if (question !== "effect_unknown" || !operation) return verdicts;
  return [HAPPENED, ...verdicts, ...(operation.lookup ? [LOOK_AGAIN] : [])];
}

function sentence({ en, zh }: Words): Words {
  return { en: `${en.charAt(0).toUpperCase()}${en.slice(1)}.`, zh: `${zh}。` };
}
