import type { Words } from "../journal/causes.ts";
import type { ReviewItem, Verdict } from "../review/item.ts";
import { decideItem } from "../review/queue.ts";
import { nameOfHost } from "../store/hosts.ts";
import type { Ledger } from "./ledger.ts";
import { type Operation, shortId } from "./operation.ts";
import { isHere } from "./presence.ts";
import { isSending, refresh } from "./refresh.ts";
import { withOperation } from "./settle.ts";

const NEXT = {
  confirmed: {
    en: "It has since been found to have taken effect, so it is not tried again.",
    zh: "已查明该操作其实已生效，不会再次执行。",
  },
  rejected: { en: "It will not be tried again.", zh: "不会再执行此操作。" },
  waiting: {
    en: "The first try or a look-up is still running. The approval takes effect when that ends without finding it.",
    zh: "首次执行或查询仍在进行。若结束后仍未发现其生效，批准将自动生效。",
  },
  job: { en: "The job runs once more, as soon as the gateway is up.", zh: "网关运行时，该任务会立即再运行一次。" },
  key: {
    en: "The next `clawmend run` with its key runs the command once.",
    zh: "下一次使用该键的 `clawmend run` 会执行一次该命令。",
  },
  turn: { en: "Ask the agent to do it again.", zh: "请让助手再做一次。" },
} satisfies Record<string, Words>;

export interface Answered {
  item: ReviewItem;
  operation: Operation | undefined;
  /** What happens now, or what the owner has to do. */
  next: Words;
}

/** Records the owner's answer and acts on it. Should this process die in between, the next sweep acts. */
export async function answerItem(ledger: Ledger, id: number, verdict: Verdict, by: string): Promise<Answered> {
  const item = await decideItem(ledger.store, id, verdict, by);
  const operation = await withOperation(ledger, item.subject, refresh);
  const waiting = verdict === "approved" && operation?.review && (await waitingForHost(ledger, operation));
  return { item, operation, next: waiting || NEXT[nextAfter(verdict, operation)] };
}

/** Why an approval has not taken effect yet, if it waits for another host. */
export async function waitingForHost(ledger: Ledger, operation: Operation): Promise<Words | undefined> {
  if (isHere(ledger, operation) || !isSending(ledger, operation)) return undefined;
  const name = await nameOfHost(ledger.store, operation.host);
  const command = `\`clawmend effects resolve ${shortId(operation.id)} absent --host-gone\``;
  return {
    en: `The first try may still be running on ${name}, so the approval waits until that host has seen it end. Any \`clawmend effects\` command there checks. If the host is off or has restarted since, use ${command}.`,
    zh: `首次执行可能仍在 ${name} 上进行，须等该主机确认其已结束，批准才会生效。在该主机上运行任一 \`clawmend effects\` 命令即可检查。若该主机已下线或此后重启过，请使用 ${command}。`,
  };
}

function nextAfter(verdict: Verdict, operation: Operation | undefined): keyof typeof NEXT {
  if (operation?.state === "confirmed") return "confirmed";
  if (verdict === "rejected" || !operation) return "rejected";
  if (operation.review) return "waiting";
  if (operation.occurrence) return "job";
  return operation.callerKey ? "key" : "turn";
}
