import type { Words } from "../../journal/causes.ts";
import type { Verdict } from "../../review/item.ts";
import { decideItem, withdrawItem } from "../../review/queue.ts";
import type { Ledger, Locked } from "../ledger.ts";
import { keepJob } from "../occurrence.ts";
import { wantRun } from "../runs-wanted.ts";
import { heldBy } from "./held.ts";

const NEXT = {
  delete: { en: "The files stay. That delete is refused from now on.", zh: "文件将保留，此删除操作今后会被拒绝。" },
  send: { en: "Nothing is sent. That send is refused from now on.", zh: "不会发送，此发送操作今后会被拒绝。" },
  job: {
    en: "The job runs once more, as soon as the gateway is up, and may make exactly this call once.",
    zh: "网关运行时，该任务会立即再运行一次，并可原样执行一次此调用。",
  },
  turn: {
    en: "Ask the agent to do it again. It may make exactly this call once.",
    zh: "请让助手再做一次，它可以原样执行一次此调用。",
  },
} satisfies Record<string, Words>;

/** Records the owner's answer to an `action_*` item, and says what happens next. */
export async function answerAction(ledger: Ledger, id: number, verdict: Verdict, by: string): Promise<Words> {
  let next: keyof typeof NEXT = "turn";
  const { question } = await decideItem(ledger.store, id, verdict, by, async (store) => {
    const [held] = await heldBy(store, "item", id);
    await withdrawItem(store, id, ledger.now());
    if (verdict === "rejected" || !held?.occurrence) return;
    await keepJob(store, held.occurrence, held.host);
    await wantRun({ ...ledger, store } as Locked, held.occurrence.id);
    next = "job";
  });
  if (verdict === "rejected") return question === "action_send" ? NEXT.send : NEXT.delete;
  return NEXT[next];
}
