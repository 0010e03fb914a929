import type { Words } from "../../journal/causes.ts";
import type { ReviewItem } from "../../review/item.ts";
import { chatOf, quoted, type Sequel } from "../../review/sequel.ts";

/** A chat turn's task, as the plugin names it. */
const TURN = /^a turn in (.+)$/s;

export function sequel(state: Sequel["state"], en: string, zh: string): Sequel {
  return { state, text: { en, zh } };
}

export const JOB_IS_DUE = sequel(
  "waiting",
  "It waits for the job's next try, which begins as soon as its gateway is up.",
  "等待该任务再次运行；网关运行时会立即开始。",
);

export function askedAgain(item: number): Sequel {
  return sequel("failed", `It is back in review as #${item}.`, `该事项已重新提交审核：#${item}。`);
}

/**
 * The plugin does not wake the session itself. OpenClaw runs a wake as a heartbeat, which has no sender of its own and
 * may borrow the first allowed one, so it could have tools that the turn was denied.
 */
export function askTheAgent({ id, evidence: { task = "", call = "" } }: ReviewItem, until?: string): Sequel {
  const session = TURN.exec(task)?.[1];
  const chat: Words = session ? chatOf(session) : { en: "the chat that asked for it", zh: "发起该操作的对话" };
  const en = quoted(`I approved item ${id}. Make this call again, exactly as before: ${call}`);
  const zh = quoted(`我已批准第 ${id} 项。请原样再执行一次此调用：${call}`);
  return sequel(
    "owner_must_act",
    `Ask the agent to do it again${until ? ` by ${until}` : ""}. In ${chat.en}, send: ${en}`,
    `请${until ? `在 ${until} 之前` : ""}让助手再做一次。在${chat.zh}中发送：${zh}`,
  );
}
