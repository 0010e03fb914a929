import type { Ledger } from "../../effects/ledger.ts";
import { APPROVAL_LASTS_MS } from "../../effects/sensitive/admit.ts";
import { heldBy } from "../../effects/sensitive/held.ts";
import { readEvents } from "../../journal/read.ts";
import type { ReviewItem } from "../../review/item.ts";
import { type Sequel, timeOf } from "../../review/sequel.ts";
import { askedAgain, askTheAgent, JOB_IS_DUE, sequel } from "./common.ts";

const MOST_EVENTS = 1000;

const REFUSED = {
  delete: sequel("done", "The files stay, and that delete is refused.", "文件已保留，此删除操作会被拒绝。"),
  send: sequel("done", "Nothing was sent, and that send is refused.", "没有发送，此发送操作会被拒绝。"),
};
const SPENT = sequel("done", "The call was made again, and the approval is used up.", "该调用已再次执行，批准已用掉。");

export async function actionSequel({ store, now }: Ledger, item: ReviewItem): Promise<Sequel> {
  const { id, status, question, subject, host, closedAt = 0 } = item;
  if (status === "rejected") return REFUSED[question === "action_send" ? "send" : "delete"];

  const [unused] = await heldBy(store, "item", id);
  if (unused) {
    const until = timeOf(closedAt + APPROVAL_LASTS_MS);
    if (now() > closedAt + APPROVAL_LASTS_MS) {
      return sequel("failed", `The approval lapsed unused at ${until}.`, `批准未被使用，已于 ${until} 失效。`);
    }
    return unused.occurrence ? JOB_IS_DUE : askTheAgent(item, until);
  }

  const events = await readEvents(store, { run: subject, exact: true, since: closedAt, limit: MOST_EVENTS });
  const use = events.find((event) => event.part === "guard" && event.action === "allow" && event.detail.item === id);
  if (use) {
    const at = timeOf(use.at);
    return sequel("done", `The call was let through at ${at}.`, `该调用已于 ${at} 放行。`);
  }
  const later = store.selectFrom("review_items").select(["id", "host"]).where("id", ">", id);
  const again = await later.where("subject", "=", subject).orderBy("id").execute();
  const next = again.find((one) => (one.host ?? undefined) === host);
  return next ? askedAgain(next.id) : SPENT;
}
