import type { EffectsConfig } from "../../config/schema.ts";
import { lookWith } from "../../effects/background.ts";
import type { Ledger } from "../../effects/ledger.ts";
import type { Operation } from "../../effects/operation.ts";
import { reconcile } from "../../effects/reconcile.ts";
import { resolve } from "../../effects/resolve.ts";
import type { Words } from "../../journal/causes.ts";
import type { ReviewItem } from "../../review/item.ts";
import { otherHosts } from "./host-names.ts";

export async function itHappened(
  ledger: Ledger,
  { subject }: ReviewItem,
  by: string,
  receipt?: string,
): Promise<Words> {
  await resolve(ledger, subject, { is: "confirmed", receipt }, by);
  return { en: "It is recorded as done, and is never repeated.", zh: "已记为完成，不会再次执行。" };
}

/** Answers with what the look-up found. */
export async function lookAgain(ledger: Ledger, { subject }: ReviewItem, config: EffectsConfig): Promise<Words> {
  const operation = await reconcile(ledger, subject, { look: lookWith(() => config) });
  const host = (await otherHosts(ledger.store))(operation?.host);
  if (host === undefined || operation?.state !== "unknown") return foundOf(operation);
  return {
    en: `Only ${host} can look it up, and has been asked to. What it finds will appear here.`,
    zh: `只有 ${host} 能查询，已通知其查询，结果会显示在这里。`,
  };
}

function foundOf(operation: Operation | undefined): Words {
  const { state, receipt = "", lastLook = "" } = operation ?? {};
  switch (state) {
    case "confirmed":
      return {
        en: `It took effect, and is not repeated.${receipt && ` Receipt: ${receipt}`}`,
        zh: `已查明该操作已生效，不会再次执行。${receipt && `凭据：${receipt}`}`,
      };
    case "confirmed_absent":
      return {
        en: "It did not take effect, so it may be tried once more.",
        zh: "已查明该操作未生效，可以再执行一次。",
      };
    case "unknown":
      return { en: `It is still not known. The look-up says: ${lastLook}`, zh: `仍无法确定。查询结果：${lastLook}` };
    case "reconciling":
      return {
        en: "A look-up is under way already. What it finds will appear here.",
        zh: "查询已在进行中，结果会显示在这里。",
      };
    default:
      return { en: "It was decided meanwhile, so nothing was looked up.", zh: "此事项刚刚已被处理，因此未作查询。" };
  }
}
