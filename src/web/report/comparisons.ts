import type { Words } from "../../journal/causes.ts";
import type { Figures } from "../../journal/statistics/figures.ts";

interface Comparison {
  figure: keyof Figures;
  name: Words;
  /** What the journal shows that clawmend did. */
  done: Words;
  /** What had already gone wrong, or was about to happen, when it stepped in. Never what would have come of that. */
  without: Words;
}

export const COMPARISONS: Comparison[] = [
  {
    figure: "saved",
    name: { en: "Turns saved", zh: "挽回的对话" },
    done: { en: "A later attempt got the answer.", zh: "重试后得到了回答。" },
    without: {
      en: "The first attempt failed or stalled. The client would have met that fault, and might have retried by itself.",
      zh: "首次请求失败或卡住。客户端会直接遇到该故障，之后也可能自行重试。",
    },
  },
  {
    figure: "duplicatesPrevented",
    name: { en: "Duplicates prevented", zh: "拦下的重复操作" },
    done: { en: "The repeat was answered from the ledger, or blocked.", zh: "重复调用由账本直接作答，或被拦下。" },
    without: {
      en: "The call would have gone out, though an earlier one had taken effect or may have.",
      zh: "该调用会被再次发出，而之前的调用已经生效或可能已生效。",
    },
  },
  {
    figure: "corrections",
    name: { en: "Corrections", zh: "纠正的输出" },
    done: {
      en: "The reply was repaired, or the model was asked to correct it.",
      zh: "回复被就地修复，或已要求模型改正。",
    },
    without: {
      en: "A damaged reply, or one that broke its contract, would have reached the client.",
      zh: "损坏或不符合约定的回复会直接到达客户端。",
    },
  },
  {
    figure: "heldOutputs",
    name: { en: "Outputs held", zh: "拦下的输出" },
    done: { en: "The output was put to the owner.", zh: "输出被交给你审核。" },
    without: {
      en: "It would have been delivered, though it broke its contract or could not be confirmed.",
      zh: "即使不符合约定或无法确认，它也会被直接送达。",
    },
  },
  {
    figure: "guardedDeletes",
    name: { en: "Deletes guarded", zh: "受保护的删除" },
    done: {
      en: "The files were copied to the trash, or the call was held.",
      zh: "文件已先复制到回收站，或调用被拦下。",
    },
    without: {
      en: "The delete or overwrite would have run with no such copy or question. It may have been intended.",
      zh: "删除或覆盖会直接执行，既无这份副本也不询问。该操作也可能本就是有意的。",
    },
  },
  {
    figure: "repairs",
    name: { en: "Repairs", zh: "完成的修复" },
    done: { en: "A fault of the install was repaired.", zh: "安装中的故障已被修复。" },
    without: {
      en: "The fault would have stayed until something else mended it.",
      zh: "故障会一直存在，直到以其他方式被修复。",
    },
  },
];
