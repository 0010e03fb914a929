import { sql } from "kysely";
import type { HealerEvent } from "../../journal/event.ts";
import type { Store } from "../../store/store.ts";
import { hostOf } from "../../store/vantage.ts";
import type { RepairSummary } from "../contract.ts";
import { otherHosts } from "./host-names.ts";

/** A repair ends once, and may then be undone. */
const EVENTS_PER_REPAIR = 2;
const ONLY_THERE = { en: "Its details are on its own host.", zh: "详情保存在执行修复的主机上。" };

/** Other hosts' repairs, as far as the journal tells of them. Newest first. */
export async function repairsElsewhere(store: Store, home: string, limit: number, before?: string) {
  const own = hostOf(store);
  if (own === null) return [];
  let query = store.selectFrom("journal").selectAll().where("part", "=", sql.lit("healer")).where("host", "!=", own);
  if (before) query = query.where("run", "<", before);
  const rows = await query
    .orderBy("run", "desc")
    .orderBy("id")
    .limit(limit * EVENTS_PER_REPAIR)
    .execute();
  if (rows.length === 0) return [];
  const cases = (await import("../../healer/cases/library.ts")).loadCases(home);
  const otherHost = await otherHosts(store);
  return [...Map.groupBy(rows, ({ run }) => run as string)].slice(0, limit).map(([id, events]): RepairSummary => {
    const [first, last] = [events[0], events.at(-1)] as [(typeof rows)[number], (typeof rows)[number]];
    const { kind, failure }: Partial<HealerEvent["detail"]> = JSON.parse(last.detail ?? "{}");
    const name = last.class ?? "";
    return {
      id,
      at: first.at,
      state: last.action as RepairSummary["state"],
      kind: kind === "assisted" ? kind : "automatic",
      fault: cases.find((known) => known.id === name)?.title ?? { en: name, zh: name },
      fix: ONLY_THERE,
      failure: failure ? { en: failure, zh: failure } : undefined,
      canUndo: false,
      host: otherHost(last.host),
    };
  });
}
