import type { Words } from "../../journal/causes.ts";
import type { ReviewItem } from "../../review/item.ts";
import { chatOf, quoted, type Sequel, timeOf } from "../../review/sequel.ts";
import { acceptedText, type HeldOutput } from "./held.ts";
import { OFFERED_FOR_MS } from "./progress.ts";
import { type Route, replyWith, routeOf } from "./way-back.ts";

/** Whoever has not reported by then was killed. */
const ENDS_WITHIN_MS = { chat: 120_000, job: 2 * 3_600_000 };

const DROPPED: Words = {
  en: "The output is dropped. It was not delivered, and no tool call in it was run.",
  zh: "该输出已丢弃。它没有被发送，其中的工具调用也没有执行。",
};

const BY_HAND: Words = { en: "Use the accepted text yourself.", zh: "请自行使用被采纳的内容。" };

const NO_WAY = {
  call: {
    en: "It makes no sound tool call, so nothing was run.",
    zh: "它无法构成有效的工具调用，因此没有执行任何操作。",
  },
  target: { en: "Its job delivers to nobody, so nothing was sent.", zh: "该任务没有投递目标，因此没有发送。" },
  origin: {
    en: "It came from no chat or job that can be resumed, so it goes to nobody else, and a held tool call was not run.",
    zh: "它并非来自可以恢复的对话或任务，因此不会发给其他人，被拦下的工具调用也没有执行。",
  },
} satisfies Record<string, Words>;

interface Particulars {
  item: number;
  /** The chat, or the job. */
  place: Words;
  at: string;
  until: string;
}

const WORDS: Record<Route, (about: Particulars) => { ahead: Words; done: Words }> = {
  repeat: ({ at, until }) => ({
    ahead: {
      en: `Have the program send the same request again, with the same key and to the same relay, by ${until}. It gets the accepted output, once.`,
      zh: `请在 ${until} 之前，让程序用相同的密钥向同一个中继再次发送相同的请求，即可得到被采纳的输出（仅一次）。`,
    },
    done: { en: `The program got it at ${at}.`, zh: `程序已于 ${at} 取得该输出。` },
  }),
  chat_answer: ({ place, at }) => ({
    ahead: {
      en: `It is sent to ${place.en} as soon as its gateway is up.`,
      zh: `网关运行时，它会立即发送到${place.zh}。`,
    },
    done: { en: `It was sent to ${place.en} at ${at}.`, zh: `已于 ${at} 发送到${place.zh}。` },
  }),
  chat_call: ({ item, place, at, until }) => ({
    ahead: {
      en: `Send \`continue clawmend #${item}\` in ${place.en} by ${until}. The agent then makes the accepted call, once.`,
      zh: `请在 ${until} 之前，在${place.zh}中发送 \`继续 clawmend #${item}\`，助手随即执行一次被采纳的调用。`,
    },
    done: {
      en: `The agent was given the call at ${at}. Its result is in ${place.en}.`,
      zh: `已于 ${at} 将该调用交给助手，结果见${place.zh}。`,
    },
  }),
  job_answer: ({ place, at }) => ({
    ahead: {
      en: `It is sent to the delivery target of ${place.en} as soon as its gateway is up. No tool runs again.`,
      zh: `网关运行时，它会立即发送到${place.zh}的投递目标，不会再次运行任何工具。`,
    },
    done: {
      en: `It was sent to the delivery target of ${place.en} at ${at}.`,
      zh: `已于 ${at} 发送到${place.zh}的投递目标。`,
    },
  }),
  job_call: ({ place, at }) => ({
    ahead: {
      en: `As soon as its gateway is up, ${place.en} runs once more and begins with the accepted call.`,
      zh: `网关运行时，${place.zh}会立即再运行一次，并首先执行被采纳的调用。`,
    },
    done: {
      en: `A new run of ${place.en} was given the call, and ended at ${at}.`,
      zh: `${place.zh}已带着该调用重新运行，并于 ${at} 结束。`,
    },
  }),
};

/** What has come of a decided output. */
export function outputSequel(item: ReviewItem, held: HeldOutput, now: number): Sequel {
  const accepted = acceptedText(held);
  if (accepted === undefined) return { state: "done", text: DROPPED };
  const verdict: Words =
    held.edited === undefined
      ? { en: `Candidate ${held.picked} is accepted.`, zh: `已采纳候选 ${held.picked}。` }
      : { en: "Your edit is accepted.", zh: "已采纳你的修改。" };
  const [state, ...rest] = standing(item, held, accepted, now);
  const all = [verdict, ...rest];
  return { state, accepted, text: { en: all.map(({ en }) => en).join(" "), zh: all.map(({ zh }) => zh).join("") } };
}

function standing(item: ReviewItem, held: HeldOutput, accepted: string, now: number): [Sequel["state"], ...Words[]] {
  const { wayBack, progress, picked = 0 } = held;
  const { from } = wayBack;
  const route = routeOf(wayBack);
  if (!route || !progress) {
    const why = !replyWith(wayBack, picked, accepted) ? "call" : from ? "target" : "origin";
    return ["owner_must_act", NO_WAY[why], BY_HAND];
  }
  const job = quoted(item.evidence.task ?? "");
  const place =
    from?.is === "chat" ? chatOf(from.sessionKey, from.origin) : { en: `the job ${job}`, zh: `任务 ${job} ` };
  const [at, until] = [timeOf(progress.at), timeOf(progress.at + OFFERED_FOR_MS)];
  const { ahead, done } = WORDS[route]({ item: item.id, place, at, until });

  switch (progress.is) {
    case "done":
      return ["done", done];
    case "failed":
      return ["failed", progress.failure as Words, BY_HAND];
    case "begun": {
      if (now < progress.at + ENDS_WITHIN_MS[from?.is === "job" ? "job" : "chat"]) {
        return ["waiting", { en: `It has been under way since ${at}.`, zh: `自 ${at} 起正在进行。` }];
      }
      const en = `It left at ${at}, and the gateway never said how that ended. It is not sent twice, so check ${place.en}.`;
      return ["failed", { en, zh: `已于 ${at} 发出，但网关没有报告结果。不会重复发送，请检查${place.zh}。` }];
    }
    default:
      if (progress.is === "due" || from?.is === "job") return ["waiting", ahead];
      if (now < progress.at + OFFERED_FOR_MS) return ["owner_must_act", ahead];
      return ["failed", { en: `Nothing asked for it by ${until}.`, zh: `截至 ${until} 没有请求来取用。` }, BY_HAND];
  }
}
