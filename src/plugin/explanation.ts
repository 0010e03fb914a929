import { describeCause, type Language } from "../journal/causes.ts";
import type { JournalEvent, RelayAction } from "../journal/event.ts";

const ENDINGS: RelayAction[] = ["give_up", "stop", "hand_over", "break", "switch", "review"];

interface Ending {
  model: string;
  cause: string;
  status: number | undefined;
  attempts: number;
  stopped: boolean;
}

interface Wording {
  heading: string;
  line(ending: Ending): string;
  afterStop: string;
  afterFault: string;
  inReview(command: string): string;
  details(command: string): string;
}

const WORDING: Record<Language, Wording> = {
  en: {
    heading: "⚠️ clawmend: this turn failed.",
    line: ({ model, cause, status, attempts, stopped }) =>
      `${model}: ${cause}${status ? ` (HTTP ${status})` : ""}. ` +
      (stopped ? "It was stopped." : `Tried ${attempts === 1 ? "once" : `${attempts} times`}.`),
    afterStop: "Reword the request, or choose another model.",
    afterFault: "Send the message again later, or choose another model.",
    inReview: (command) => `The output waits for your review: \`${command}\``,
    details: (command) => `Details: \`${command}\``,
  },
  zh: {
    heading: "⚠️ clawmend：本轮对话失败。",
    line: ({ model, cause, status, attempts, stopped }) =>
      `${model}：${cause}${status ? `（HTTP ${status}）` : ""}。${stopped ? "已将其终止。" : `共尝试 ${attempts} 次。`}`,
    afterStop: "请换一种说法，或改用其他模型。",
    afterFault: "请稍后重新发送，或改用其他模型。",
    inReview: (command) => `输出已提交审核：\`${command}\``,
    details: (command) => `详情：\`${command}\``,
  },
};

/** Why a run failed, from its events, oldest first. Undefined if the relay did not end it. */
export function explain(events: JournalEvent[], language: Language): string | undefined {
  const sinceLastAnswer = events.slice(events.findLastIndex(({ action }) => action === "answer") + 1);
  // A race's loser may be cancelled after the decision.
  const decisions = sinceLastAnswer.filter(({ action }) => action !== "drop");
  const lastOfEachModel = [...new Map(decisions.map((event) => [event.model, event])).values()];
  const endings = lastOfEachModel.flatMap(({ model, action, class: failure, attempt, detail }): Ending[] => {
    if (!failure || !ENDINGS.includes(action)) return [];
    const status = detail?.status !== undefined && detail.status >= 400 ? detail.status : undefined;
    return [{ model, cause: describeCause(failure, language), status, attempts: attempt, stopped: action === "stop" }];
  });
  if (endings.length === 0) return undefined;

  const wording = WORDING[language];
  const item = decisions.findLast(({ action }) => action === "review")?.detail?.item;
  const advice = endings.at(-1)?.stopped ? wording.afterStop : wording.afterFault;
  return [
    wording.heading,
    ...endings.map(wording.line),
    item === undefined ? advice : wording.inReview(`clawmend review show ${item}`),
    wording.details(`clawmend log --run ${events[0]?.run.slice(0, 8)}`),
  ].join("\n");
}
