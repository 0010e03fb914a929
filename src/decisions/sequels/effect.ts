import { waitingForHost } from "../../effects/answer.ts";
import type { Ledger } from "../../effects/ledger.ts";
import type { Operation } from "../../effects/operation.ts";
import { readOperation } from "../../effects/rows.ts";
import type { ReviewItem } from "../../review/item.ts";
import { quoted, type Sequel, timeOf } from "../../review/sequel.ts";
import { askedAgain, askTheAgent, JOB_IS_DUE, sequel } from "./common.ts";

const DROPPED = sequel("done", "It will not be tried again.", "不会再执行此操作。");
const UNDER_WAY = sequel("waiting", "A try has begun, and its outcome is not known yet.", "已开始执行，结果尚不确定。");
const FIRST_TRY = sequel(
  "waiting",
  "The first try or a look-up is still running. The approval takes effect when that ends without finding it.",
  "首次执行或查询仍在进行。若结束后仍未发现其生效，批准将自动生效。",
);

export async function effectSequel(ledger: Ledger, item: ReviewItem): Promise<Sequel | undefined> {
  const own = await readOperation(ledger.store, item.subject);
  if (!own) return undefined;
  const isForATurn = own.state === "confirmed_absent" && !own.occurrence && !own.callerKey;
  const operation = (isForATurn && (await repeatOf(ledger, own, item.closedAt ?? 0))) || own;
  const { state, review, updatedAt, callerKey } = operation;

  if (state === "confirmed") {
    const at = timeOf(updatedAt);
    return sequel("done", `It took effect, as recorded at ${at}.`, `已生效，记录于 ${at}。`);
  }
  if (item.status === "rejected" || state === "abandoned") return DROPPED;
  if (review?.id === item.id) return { ...FIRST_TRY, text: (await waitingForHost(ledger, own)) ?? FIRST_TRY.text };
  if (review) return askedAgain(review.id);
  if (state !== "confirmed_absent") return UNDER_WAY;
  if (operation.wantsRun) return JOB_IS_DUE;
  if (!operation.approved) {
    const why = quoted(operation.reason ?? state);
    const ending = item.status === "approved" ? "failed" : "done";
    return sequel(ending, `It did not take effect (${why}).`, `该操作未生效（${why}）。`);
  }
  if (!callerKey) return askTheAgent(item);
  return sequel(
    "owner_must_act",
    `Repeat \`clawmend run\` with the key ${quoted(callerKey)}. It runs the command once.`,
    `请使用键 ${quoted(callerKey)} 再次运行 \`clawmend run\`，它会执行一次该命令。`,
  );
}

/** A new message has a scope of its own, so the same write from the same session is a new operation. */
async function repeatOf({ store }: Ledger, first: Operation, since: number): Promise<Operation | undefined> {
  const later = await store
    .selectFrom("operations")
    .select("id")
    .where("seq", ">", store.selectFrom("operations").select("seq").where("id", "=", first.id))
    .where("payload_hash", "=", first.payloadHash)
    .where("target", "=", first.target)
    .where("task", "=", first.task)
    .where("host", "=", first.host)
    .orderBy("seq")
    .execute();
  for (const { id } of later) {
    const operation = await readOperation(store, id);
    if (operation && (operation.attemptedAt ?? 0) >= since) return operation;
  }
  return undefined;
}
