import type { GuardEvent, RelayAction } from "../event.ts";
import type { Step } from "./steps.ts";

/** `{name}` stands for one of the event's fields, and `{cause}` for its class in words. */
export type Wording = readonly [tone: Step["tone"], en: string, zh: string];

export const RELAY_STEPS: Record<RelayAction | "save" | "replay" | "dispute" | "pass_reply", Wording> = {
  answer: ["plain", "{model} answered.", "{model} 已回答。"],
  save: ["good", "{model} answered at attempt {attempt}.", "{model} 在第 {attempt} 次尝试时回答成功。"],
  replay: ["good", "The output accepted in item {item} was delivered.", "已交付第 {item} 项中采纳的输出。"],
  retry: [
    "warning",
    "Attempt {attempt} failed: {cause}. Trying again.",
    "第 {attempt} 次尝试失败：{cause}。即将重试。",
  ],
  race: ["warning", "A second attempt was started beside the first: {cause}.", "{cause}，已并行发起另一次尝试。"],
  drop: ["plain", "Attempt {attempt} was not used.", "第 {attempt} 次尝试未被采用。"],
  pass: ["bad", "The client was told, unchanged, that {cause}.", "{cause}，已原样告知客户端。"],
  pass_reply: ["plain", "The provider's reply was passed on unchanged.", "服务商的响应已原样转发。"],
  hand_over: [
    "warning",
    "OpenClaw was told to try its next key or model: {cause}.",
    "{cause}，已交由 OpenClaw 换用下一个密钥或模型。",
  ],
  break: ["warning", "The stream was ended with an error: {cause}.", "{cause}，已中止本次流式回复。"],
  give_up: ["bad", "The relay gave up: {cause}.", "已放弃重试：{cause}。"],
  stop: ["bad", "The turn was stopped: {cause}.", "已终止本轮对话：{cause}。"],
  cancel: ["plain", "The client hung up.", "客户端已断开连接。"],
  repair: ["good", "The reply was repaired in place.", "回复已就地修复。"],
  reject: ["warning", "The output did not pass the contract “{contract}”.", "输出未通过约定“{contract}”。"],
  correct: ["plain", "The model was told what was wrong, and asked again.", "已向模型指出问题，并要求重新回答。"],
  ask: ["plain", "{model} was asked for a check.", "已请 {model} 协助核对。"],
  cross_check: ["plain", "A second opinion agrees with the output.", "复核结果与输出一致。"],
  dispute: ["warning", "A second opinion differs from the output.", "复核结果与输出不一致。"],
  switch: ["warning", "Turned to {to}: {cause}.", "{cause}，已改用 {to}。"],
  review: ["warning", "The output was held for review.", "输出已拦下，等待审核。"],
};

export const EFFECT_STEPS: Record<string, Wording> = {
  prepare: ["plain", "A write was recorded: {intent}.", "已登记操作：{intent}。"],
  attempt: ["plain", "The write was started: {intent}.", "已开始执行：{intent}。"],
  confirm: ["good", "The write took effect: {intent}.", "操作已生效：{intent}。"],
  prove_absent: ["plain", "The write did not take effect: {intent}.", "操作未生效：{intent}。"],
  lose_track: [
    "warning",
    "It is not known whether the write took effect: {intent}.",
    "无法确定操作是否已生效：{intent}。",
  ],
  reconcile: ["plain", "The write is being looked up: {intent}.", "正在查询操作结果：{intent}。"],
  abandon: ["plain", "The write will not be tried again: {intent}.", "不再重试此操作：{intent}。"],
  answer_repeat: [
    "good",
    "A repeat was answered from the ledger: {intent}.",
    "重复的调用已直接返回先前结果：{intent}。",
  ],
  block_repeat: ["good", "A repeat was blocked: {intent}.", "已拦下重复的调用：{intent}。"],
};

export const GUARD_STEPS: Record<GuardEvent["action"], Wording> = {
  keep: ["good", "Files were copied to the trash first.", "已先将文件备份到回收站。"],
  hold: ["warning", "A call was held for approval.", "调用已拦下，等待批准。"],
  allow: ["plain", "An approved call was let through.", "已放行获批的调用。"],
  refuse: ["plain", "A rejected call was refused.", "已拒绝未获批准的调用。"],
  restore: ["good", "Files were restored from the trash.", "已从回收站恢复文件。"],
  discard: ["plain", "Files were emptied from the trash.", "已从回收站清除文件。"],
};

export const REVIEW_STEPS: Record<string, Wording> = {
  approved: ["good", "{by} approved item {item}.", "{by} 批准了第 {item} 项。"],
  rejected: ["plain", "{by} rejected item {item}.", "{by} 拒绝了第 {item} 项。"],
  resumed: [
    "good",
    "The output accepted in item {item} reached its chat or job.",
    "第 {item} 项中采纳的输出已送达其对话或任务。",
  ],
  not_resumed: [
    "bad",
    "The work did not go on with the output accepted in item {item}.",
    "未能使用第 {item} 项中采纳的输出继续工作。",
  ],
};

export const HEALER_STEPS: Record<string, Wording> = {
  kept: ["good", "A repair was made: {case}.", "已完成修复：{case}。"],
  rolled_back: ["warning", "A repair did not help, and was rolled back: {case}.", "修复无效，已回滚：{case}。"],
  undone: ["plain", "A repair was undone: {case}.", "已撤销修复：{case}。"],
  interrupted: ["warning", "A repair was interrupted: {case}.", "修复被中断：{case}。"],
};
