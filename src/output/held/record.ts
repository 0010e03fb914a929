import { maskName } from "../../journal/mask-name.ts";
import type { Store } from "../../store/store.ts";
import type { TrackRecord } from "../judgement.ts";

export async function trackRecordOf(store: Store, contract: string, model: string): Promise<TrackRecord> {
  const query = store.selectFrom("track_records").selectAll().where("contract", "=", contract);
  const row = await query.where("model", "=", maskName(model)).executeTakeFirst();
  return { right: row?.times_right ?? 0, wrong: row?.times_wrong ?? 0 };
}

export async function addToRecord(store: Store, contract: string, model: string, wasRight: boolean): Promise<void> {
  const column = wasRight ? "times_right" : "times_wrong";
  await store
    .insertInto("track_records")
    .values({ contract, model: maskName(model), times_right: Number(wasRight), times_wrong: Number(!wasRight) })
    .onConflict((conflict) =>
      conflict
        .columns(["contract", "model"])
        .doUpdateSet((row) => ({ [column]: row(`track_records.${column}`, "+", 1) })),
    )
    .execute();
}
