import type { Ledger } from "../../effects/ledger.ts";
import { readOffer, subjectOf } from "../../healer/repairs/offers.ts";
import { type RepairRecord, readRecords } from "../../healer/repairs/records.ts";
import type { Install } from "../../openclaw/install.ts";
import type { ReviewItem } from "../../review/item.ts";
import { quoted, type Sequel, timeOf } from "../../review/sequel.ts";
import { REPAIR_NEXT } from "../../review/words.ts";
import { nameOfHost } from "../../store/hosts.ts";
import { hostOf } from "../../store/vantage.ts";
import { sequel } from "./common.ts";

/** The healer takes an approval a moment before it begins the record. */
const RECORDED_WITHIN_MS = 2000;

const UNDER_WAY = sequel("waiting", "The repair is being made.", "正在执行修复。");
const NOT_NEEDED = sequel("done", "No repair is on record: the fault had gone.", "没有修复记录：故障已经消失。");

export async function repairSequel({ store, now }: Ledger, item: ReviewItem, home: string): Promise<Sequel> {
  const { id, status, subject, host, closedAt = 0 } = item;
  if (status === "rejected") return { state: "done", text: REPAIR_NEXT.rejected };
  const row = await store.selectFrom("review_items").select("acted_at").where("id", "=", id).executeTakeFirst();
  const takenAt = row?.acted_at ?? undefined;

  if (host !== undefined && host !== hostOf(store)) {
    const name = quoted(await nameOfHost(store, host));
    if (takenAt === undefined) {
      const en = `It waits for \`clawmend watch\` or \`clawmend heal\` on ${name}.`;
      return sequel("waiting", en, `等待 ${name} 上的 \`clawmend watch\` 或 \`clawmend heal\` 执行。`);
    }
    const at = timeOf(takenAt);
    const en = `${name} took it up at ${at}. The repair history shows how it ended.`;
    return sequel("done", en, `${name} 已于 ${at} 处理，结果见修复历史。`);
  }

  if (takenAt === undefined && readOffer(home, subject)) return { state: "waiting", text: REPAIR_NEXT.approved };
  // Records go by this machine's clock.
  const since = closedAt + Date.now() - now() - RECORDED_WITHIN_MS;
  const record = readRecords(home).find(
    (one) => one.at >= since && subjectOf({ configFile: one.configFile } as Install, one) === subject,
  );
  if (record) return endOf(record);
  return now() < (takenAt ?? closedAt) + RECORDED_WITHIN_MS ? UNDER_WAY : NOT_NEEDED;
}

function endOf({ state, at: madeAt, failure }: RepairRecord): Sequel {
  const at = timeOf(madeAt);
  switch (state) {
    case "applying":
      return UNDER_WAY;
    case "kept":
      return sequel("done", `The repair was made at ${at}, and kept.`, `已于 ${at} 完成修复并保留。`);
    case "undone":
      return sequel("done", `The repair was made at ${at}, and undone later.`, `已于 ${at} 完成修复，之后被撤销。`);
    case "interrupted":
      return sequel(
        "failed",
        "The repair was interrupted. Run `clawmend heal`.",
        "修复被中断，请运行 `clawmend heal`。",
      );
    case "rolled_back": {
      const [en, zh] = [quoted(failure?.en ?? "it did not help"), quoted(failure?.zh ?? "修复无效")];
      return sequel("failed", `The repair of ${at} was rolled back (${en}).`, `${at} 的修复已回滚（${zh}）。`);
    }
  }
}
