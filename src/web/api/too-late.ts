import type { Words } from "../../journal/causes.ts";
import type { ReviewItem } from "../../review/item.ts";
import { timeOf } from "../../review/sequel.ts";
import { Refused } from "./refusal.ts";

const DECIDED: Record<string, Words> = {
  approved: { en: "approved", zh: "批准" },
  rejected: { en: "rejected", zh: "拒绝" },
};
const RESOLVED = { en: "resolved", zh: "查明结果" };

/** Tells the loser of a race who decided, and when. */
export function tooLate({ id, status, closedBy: by, closedAt: at = 0 }: ReviewItem): Refused {
  const when = timeOf(at);
  const { en, zh } = DECIDED[status] ?? RESOLVED;
  const words = by
    ? { en: `Item ${id} was already ${en} by ${by} at ${when}.`, zh: `事项 ${id} 已由 ${by} 于 ${when} ${zh}。` }
    : { en: `Item ${id} settled itself at ${when}.`, zh: `事项 ${id} 已于 ${when} 自行解决。` };
  const error = { en: `${words.en} Nothing was changed.`, zh: `${words.zh}未做任何更改。` };
  return new Refused(409, error, { decided: { status, by, at } });
}
